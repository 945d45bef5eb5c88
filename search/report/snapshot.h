// Copies what can be reached from the root out of the graphs.
#pragma once

#include "../result.h"
#include "../worker.h"

namespace nomads {

// The root's edges are `moves`, with their figures. No worker may be running.
Tree snapshot(std::span<const Worker* const> workers, std::span<const MoveReport> moves);

}  // namespace nomads
