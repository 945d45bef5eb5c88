// How a search shares out its simulations and its time.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "../core/machine.h"
#include "settings.h"

namespace nomads {

// Threads beyond these would weaken the search: a graph with few simulations knows little, many
// descents at once cannot learn from each other, and threads beyond the cores only wait their turn.
inline int useful_threads(const Settings& settings) {
    constexpr int LeastForAGraph = 1000;
    constexpr int LeastForADescent = 100;
    constexpr double LeastSeconds = 0.002;  // waking threads can take a millisecond
    if (!settings.simulations)
        return settings.threads == 1 || settings.seconds < LeastSeconds
                   ? 1
                   : std::min(settings.threads, available_threads());
    if (settings.kind == Kind::Uct) return settings.threads;
    const int least = settings.parallel == Parallel::Tree ? LeastForADescent : LeastForAGraph;
    return std::clamp(*settings.simulations / least, 1, settings.threads);
}

// A search for whole turns has three stages. It searches freely for half of its budget, compares
// twice as many turns as were asked for in the next quarter, and the better half in the last.
enum class Stage : std::uint8_t { Free, Wide, Narrow, Done };

// What may have been spent when a stage ends.
struct Allowance {
    int simulations;
    double seconds;

    Allowance(const Settings& settings, Stage stage) {
        const double share = settings.focus.turns == 0 || stage > Stage::Wide ? 1
                             : stage == Stage::Wide                           ? 0.75
                                                                              : 0.5;
        simulations =
            static_cast<int>(std::ceil(share * settings.simulations.value_or(MaxSimulations)));
        seconds = share * settings.seconds.value_or(std::numeric_limits<double>::infinity());
    }

    int quota(int thread, int threads) const {
        return simulations / threads + static_cast<int>(thread < simulations % threads);
    }
};

}  // namespace nomads
