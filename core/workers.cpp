#include "workers.h"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <condition_variable>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <sstream>
#include <system_error>
#include <utility>
#include <vector>

#include "machine.h"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace nomads {
namespace {

constexpr std::chrono::milliseconds PollInterval{20};
constexpr std::chrono::milliseconds LingerTime{2};

// Unwinds a task after another has failed. The first failure is the one that callers see.
struct Abandoned : std::exception {};

// One team starts at a time, so that the room which it has found is still there. A fork waits.
std::mutex starting_mutex;
[[maybe_unused]] const int ForksWait =
    pthread_atfork([] { starting_mutex.lock(); }, [] { starting_mutex.unlock(); },
                   [] { starting_mutex.unlock(); });

// OMP_STACKSIZE is like "512M", and in kilobytes if it has no unit. Zero means the default.
std::size_t openmp_stack_bytes() {
    std::size_t size = 0;
    char unit = 'K';
    if (const char* asked = std::getenv("OMP_STACKSIZE")) std::istringstream(asked) >> size >> unit;
    const std::size_t power = std::string_view("BKMG").find(static_cast<char>(std::toupper(unit)));
    return power == std::string_view::npos ? 0 : size << (10 * power);
}

// OpenMP ends the process if it cannot start a thread, so any limit on memory or processes is found
// by trial. A team takes at most half of the room, and leaves the rest to its work.
int affordable(int threads) {
    const auto wait_at = [](void* gate) -> void* {
        const std::scoped_lock passing(*static_cast<std::mutex*>(gate));
        return nullptr;
    };
    std::vector<pthread_t> trials(2 * threads);  // a std::thread would leave a heap behind
    pthread_attr_t stack;
    pthread_attr_init(&stack);
    if (const std::size_t bytes = openmp_stack_bytes()) pthread_attr_setstacksize(&stack, bytes);
    std::mutex gate;
    int room = 0;
    gate.lock();
    while (room < 2 * threads && pthread_create(&trials[room], &stack, wait_at, &gate) == 0) ++room;
    gate.unlock();
    for (int i = 0; i < room; ++i) pthread_join(trials[i], nullptr);
    pthread_attr_destroy(&stack);
    return room == 2 * threads ? threads : std::clamp(room / 2, 1, available_threads());
}

#ifdef _OPENMP
std::vector<int> cores_of_first_places(int places) {
    std::vector<int> cores;
    for (int place = 0; place < places; ++place) {
        const std::size_t before = cores.size();
        cores.resize(before + omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, cores.data() + before);
    }
    return cores;
}

// Under OMP_PLACES or OMP_PROC_BIND, OpenMP pins the thread that loads it, and so every thread and
// process which that one starts.
[[gnu::constructor]] void unpin_loading_thread() {
    if (omp_get_proc_bind() == omp_proc_bind_false || omp_get_num_places() == 0) return;
    if (allowed_cores() == cores_of_first_places(1))
        allow_cores(cores_of_first_places(omp_get_num_places()));
}
#endif

// Calls `work` on this thread and on others: `threads` in all, or fewer if the system is short.
void run_in_parallel(int threads, const std::function<void()>& work) {
    std::unique_lock starting(starting_mutex);
    threads = affordable(threads);
#ifdef _OPENMP
    const std::vector<int> cores = allowed_cores();
#pragma omp parallel num_threads(threads)
    {
        if (omp_get_thread_num() == 0) starting.unlock();
        allow_cores(cores);  // OpenMP would pin every team, of every process, to the same few
        work();
    }
#else
    std::vector<std::thread> others(threads - 1);
    for (std::thread& other : others) other = std::thread(work);
    starting.unlock();
    work();
    for (std::thread& other : others) other.join();
#endif
}

// Threads that sleep between jobs, apart from the caller, who is then free to poll. They stay in
// one parallel region: between two, OpenMP would spin for ten milliseconds on a core that has work.
class Team {
  public:
    explicit Team(int size) : size_(size) {
        const std::scoped_lock starting(starting_mutex);
        try {
            owner_ = std::thread([this] { run_in_parallel(size_, [this] { serve(); }); });
        } catch (const std::system_error&) {
            fail("the system's limits leave no room for another thread: ask for fewer threads");
        }
    }
    ~Team() {
        {
            const std::scoped_lock lock(mutex_);
            dismissed_ = true;
        }
        called_.notify_all();
        owner_.join();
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
    std::thread owner_;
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
