#include "workers.h"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace nomads {
namespace {

constexpr std::chrono::milliseconds PollInterval{20};
constexpr std::chrono::milliseconds LingerTime{2};

// Unwinds a task after another has failed. The first failure is the one that callers see.
struct Abandoned : std::exception {};

void run_in_parallel(int threads, const std::function<void()>& work) {
#ifdef _OPENMP
#pragma omp parallel num_threads(threads)
    work();
#else
    // ThreadSanitizer cannot see libgomp's barriers, so its build leaves OpenMP out.
    std::vector<std::jthread> team;
    team.reserve(threads);
    for (int i = 0; i < threads; ++i) team.emplace_back(work);
#endif
}

// Threads that sleep between jobs, apart from the caller, who is then free to poll. They stay in
// one parallel region: between two, OpenMP would spin for ten milliseconds on a core that has work.
class Team {
  public:
    explicit Team(int size) : size_(size) {}
    ~Team() {
        const std::scoped_lock lock(mutex_);
        dismissed_ = true;
        called_.notify_all();
    }

    // Has work(worker) called once for each worker below `workers`.
    void start(int workers, const std::function<void(int)>& work) {
        {
            const std::scoped_lock lock(mutex_);
            work_ = &work;
            unclaimed_ = unfinished_ = workers;
        }
        called_.notify_one();
    }

    bool finishes_within(std::chrono::milliseconds time) {
        std::unique_lock lock(mutex_);
        return finished_.wait_for(lock, time, [&] { return unfinished_ == 0; });
    }

    int size() const { return size_; }

    // A forked child has the object but none of its threads, so it must not use or wait for it.
    bool inherited() const { return process_ != getpid(); }

  private:
    void serve() {
        std::unique_lock lock(mutex_);
        while (true) {
            called_.wait(lock, [&] { return unclaimed_ > 0 || dismissed_; });
            if (dismissed_) return;
            const int worker = --unclaimed_;
            lock.unlock();
            // Each wakes two more. The caller's core is free by now, so they need not share one.
            for (int i = 0; i < std::min(worker, 2); ++i) called_.notify_one();
            (*work_)(worker);
            lock.lock();
            if (--unfinished_ == 0) finished_.notify_one();
            lock.unlock();
            linger();
            lock.lock();
        }
    }

    // Waking takes as long as a short job, such as an environment's step.
    void linger() const {
        const Clock::time_point end = Clock::now() + LingerTime;
        while (unclaimed_ == 0 && Clock::now() < end) std::this_thread::yield();
    }

    int size_;
    pid_t process_ = getpid();
    std::mutex mutex_;
    std::condition_variable called_;
    std::condition_variable finished_;
    const std::function<void(int)>* work_ = nullptr;
    std::atomic<int> unclaimed_ = 0;
    int unfinished_ = 0;
    bool dismissed_ = false;
    std::jthread owner_{[this] { run_in_parallel(size_, [this] { serve(); }); }};
};

struct Dismiss {
    void operator()(Team* team) const {
        if (!team->inherited()) delete team;
    }
};

thread_local std::unique_ptr<Team, Dismiss> idle_team;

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
    const std::function<void(int)> take_tasks = [&](int worker) {
        guarded([&] {
            for (std::int64_t index = next++; index < tasks && !monitor.abandoned_; index = next++)
                task(index, worker);
        });
    };

    // It is taken out meanwhile, since polling may call this function again.
    std::unique_ptr<Team, Dismiss> team = std::move(idle_team);
    if (!team || team->inherited() || team->size() < threads) team.reset(new Team(threads));
    team->start(threads, take_tasks);
    while (!team->finishes_within(PollInterval)) guarded([&] { monitor.check(); });
    idle_team = std::move(team);
    if (failure) std::rethrow_exception(failure);
    if (monitor.abandoned_) throw Abandoned();
}

}  // namespace nomads
