// What this process has to run on.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace nomads {

// The cores that this process may use, by its affinity, its cgroup quota and OMP_NUM_THREADS.
int available_threads();

// The tightest CPU quota, in cores, of a cgroup and those above it. Reads cgroups v1 and v2.
std::optional<double> cgroup_quota(const std::filesystem::path& mount, std::filesystem::path group);

// The build of the library that was loaded: "x86-64-v3", "x86-64" or "generic".
std::string_view instruction_set();

}  // namespace nomads
