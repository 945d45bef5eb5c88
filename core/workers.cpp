#include "core/workers.h"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <utility>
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

// A thread that owns a team, so that the caller is free to poll. It is kept between calls: a new
// team may start on one core, and spin there for ten milliseconds.
class Captain {
  public:
    std::future<void> start(std::packaged_task<void()> job) {
        std::future<void> done = job.get_future();
        {
            const std::scoped_lock lock(mutex_);
            job_ = std::move(job);
        }
        called_.notify_one();
        return done;
    }

    // A forked child has the object but none of its threads, so it must not use or wait for it.
    bool inherited() const { return process_ != getpid(); }

  private:
    void serve(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (called_.wait(lock, stop, [&] { return job_.valid(); })) std::exchange(job_, {})();
    }

    pid_t process_ = getpid();
    std::mutex mutex_;
    std::condition_variable_any called_;
    std::packaged_task<void()> job_;
    std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

struct Dismiss {
    void operator()(Captain* captain) const {
        if (!captain->inherited()) delete captain;
    }
};

thread_local std::unique_ptr<Captain, Dismiss> idle_captain;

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

    // It is taken out meanwhile, since polling may call this function again.
    std::unique_ptr<Captain, Dismiss> captain = std::move(idle_captain);
    if (!captain || captain->inherited()) captain.reset(new Captain);
    std::future<void> team =
        captain->start(std::packaged_task<void()>([&] { run_team(threads, take_tasks); }));
    while (team.wait_for(PollInterval) != std::future_status::ready)
        guarded([&] { monitor.check(); });
    idle_captain = std::move(captain);
    team.get();
    if (failure) std::rethrow_exception(failure);
    if (monitor.abandoned_) throw Abandoned();
}

}  // namespace nomads
