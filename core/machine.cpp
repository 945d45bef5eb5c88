#include "machine.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>

#include "workers.h"

#ifdef __linux__
#include <sched.h>
#include <sys/mman.h>
#endif

namespace nomads {
namespace {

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

#ifdef __linux__
std::vector<int> allowed_cores() {
    std::vector<int> cores;
    if (cpu_set_t set; sched_getaffinity(0, sizeof set, &set) == 0)
        for (int core = 0; core < CPU_SETSIZE; ++core)
            if (CPU_ISSET(core, &set)) cores.push_back(core);
    return cores;
}

void allow_cores(const std::vector<int>& cores) {
    cpu_set_t set{};
    for (const int core : cores) CPU_SET(core, &set);
    sched_setaffinity(0, sizeof set, &set);
}

void prefer_huge_pages(void* memory, std::size_t bytes) { madvise(memory, bytes, MADV_HUGEPAGE); }
#else
std::vector<int> allowed_cores() { return {}; }
void allow_cores(const std::vector<int>& /*cores*/) {}
void prefer_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}
#endif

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
    const auto allowed = static_cast<unsigned>(allowed_cores().size());
    double threads = allowed > 0 ? allowed : std::thread::hardware_concurrency();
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
#elif defined(__aarch64__)
    return "aarch64";
#else
    return "generic";
#endif
}

}  // namespace nomads
