#include "core/workers.h"

#include <algorithm>
#include <future>
#include <mutex>
#include <vector>

namespace nomads {
namespace {

constexpr std::chrono::milliseconds PollInterval{20};

// Unwinds a task after another has failed. The first failure is the one that callers see.
struct Abandoned : std::exception {};

void run_team(int threads, const std::function<void(int)>& work) {
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (int worker = 0; worker < threads; ++worker) work(worker);
#else
    // ThreadSanitizer cannot see libgomp's barriers, so its build leaves OpenMP out.
    std::vector<std::jthread> team;
    team.reserve(threads);
    for (int worker = 0; worker < threads; ++worker) team.emplace_back(work, worker);
#endif
}

}  // namespace

void Monitor::check() {
    if (abandoned_.load(std::memory_order_relaxed)) throw Abandoned();
    if (!poll_ || std::this_thread::get_id() != owner_) return;
    if (const auto now = Clock::now(); now - last_poll_ >= PollInterval) {
        last_poll_ = now;
        poll_();
    }
}

void run_tasks(std::int64_t tasks, int threads, Monitor& monitor,
               const std::function<void(std::int64_t, int)>& task) {
    threads = static_cast<int>(std::min<std::int64_t>(threads, tasks));
    if (threads <= 1) {
        for (std::int64_t index = 0; index < tasks; ++index) task(index, 0);
        return;
    }

    std::mutex mutex;
    std::exception_ptr failure;
    const auto guarded = [&](const auto& work) {
        try {
            work();
        } catch (const Abandoned&) {  // NOLINT(bugprone-empty-catch): the cause is kept elsewhere
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (!failure) failure = std::current_exception();
            monitor.abandoned_ = true;
        }
    };
    std::atomic<std::int64_t> next = 0;
    const auto take_tasks = [&](int worker) {
        guarded([&] {
            for (std::int64_t index = next++; index < tasks && !monitor.abandoned_; index = next++)
                task(index, worker);
        });
    };

    // A fresh thread owns the team, which ends with it. So a forked child inherits no dead team to
    // wait for, and this thread is free to poll.
    const std::future<void> team = std::async(std::launch::async, run_team, threads, take_tasks);
    while (team.wait_for(PollInterval) != std::future_status::ready)
        guarded([&] { monitor.check(); });
    if (failure) std::rethrow_exception(failure);
    if (monitor.abandoned_) throw Abandoned();
}

}  // namespace nomads
