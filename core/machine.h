// What this process has to run on. Every call that only Linux has is made from here.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace nomads {

// The cores that this process may use, by its affinity, its cgroup quota and OMP_NUM_THREADS.
int available_threads();

// The calling thread's affinity. It is empty, and cannot be set, where the system has none.
std::vector<int> allowed_cores();
void allow_cores(const std::vector<int>& cores);

void prefer_huge_pages(void* memory, std::size_t bytes);

// The tightest CPU quota, in cores, of a cgroup and those above it. Reads cgroups v1 and v2.
std::optional<double> cgroup_quota(const std::filesystem::path& mount, std::filesystem::path group);

// The build of the library that was loaded: "x86-64-v3", "x86-64", "aarch64" or "generic".
std::string_view instruction_set();

}  // namespace nomads
