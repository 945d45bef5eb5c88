#include "machine.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>

#include "workers.h"

#ifdef __linux__
#include <sched.h>
#endif

namespace nomads {
namespace {

int allowed_cores() {
#ifdef __linux__
    if (cpu_set_t cores; sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
    return static_cast<int>(std::thread::hardware_concurrency());
}

std::optional<double> own_quota(const std::filesystem::path& folder) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
        std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
        std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

std::optional<double> cgroup_quota(const std::filesystem::path& mount,
                                   std::filesystem::path group) {
    std::optional<double> tightest;
    for (group = group.relative_path();; group = group.parent_path()) {
        if (const auto quota = own_quota(mount / group))
            tightest = std::min(*quota, tightest.value_or(*quota));
        if (group.empty()) return tightest;
    }
}

int available_threads() {
    double threads = allowed_cores();
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {  // id:controllers:path
        const std::size_t start = line.find(':') + 1;
        const std::size_t end = line.find(':', start);
        const auto mount =
            std::filesystem::path("/sys/fs/cgroup") / line.substr(start, end - start);
        if (const auto quota = cgroup_quota(mount, line.substr(end + 1)))
            threads = std::min(threads, std::ceil(*quota));
    }
    if (const char* asked = std::getenv("OMP_NUM_THREADS"))
        if (const long number = std::strtol(asked, nullptr, 10); number > 0)
            threads = std::min(threads, static_cast<double>(number));
    return std::clamp(static_cast<int>(threads), 1, MaxThreads);
}

std::string_view instruction_set() {
#if defined(__AVX2__) && defined(__BMI2__)
    return "x86-64-v3";
#elif defined(__x86_64__)
    return "x86-64";
#else
    return "generic";
#endif
}

}  // namespace nomads
