// The one place that starts threads, and the means to stop them.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <thread>

#include "error.h"

namespace nomads {

using Clock = std::chrono::steady_clock;

constexpr int MaxThreads = 1024;

inline void require_threads(int threads) {
    require(threads >= 1 && threads <= MaxThreads, "threads must be from 1 to ", MaxThreads);
}

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

// Lets the thread that asked for long work look up from it, to see Ctrl-C or to show progress.
// `poll` runs on that thread alone, some fifty times a second, and stops the work by throwing.
// A monitor serves one job: once that has failed, it stops whatever else it is given.
class Monitor {
  public:
    Monitor() = default;
    explicit Monitor(std::function<void()> poll) : poll_(std::move(poll)) {}

    // Tasks call this between pieces of work. It throws once the work is to be abandoned.
    void check();

  private:
    friend void run_tasks(std::int64_t, int, Monitor&,
                          const std::function<void(std::int64_t, int)>&);

    std::function<void()> poll_;
    std::thread::id owner_ = std::this_thread::get_id();
    Clock::time_point last_poll_ = Clock::now();
    std::atomic<bool> abandoned_ = false;
};

// Runs task(index, worker) for each index below `tasks`, on up to `threads` threads. The worker
// number is for scratch space only: seeds follow the index. The first exception stops the other
// tasks, and is thrown from here. One thread means the calling one. Tasks must not wait for each
// other, since the system may allow fewer threads.
void run_tasks(std::int64_t tasks, int threads, Monitor& monitor,
               const std::function<void(std::int64_t, int)>& task);

}  // namespace nomads
