// The one number, from 0 to 1, that a seat maximises. The lead keeps a search trying when the game
// is nearly decided, and is far less noisy than who won a playout.
#pragma once

#include <cmath>

#include "../core/playout.h"
#include "settings.h"

namespace nomads {

class Rewarder {
  public:
    Rewarder(Reward reward, float lead_scale)
        : win_weight_(reward == Reward::Win    ? 1.0F
                      : reward == Reward::Lead ? 0.0F
                                               : MixedWinWeight),
          per_point_(1 / lead_scale) {}

    float operator()(const Outcome& outcome, Seat seat) const {
        const float lead = outcome.lead[seat] * per_point_;
        const float squashed = 0.5F + 0.5F * lead / std::sqrt(1 + lead * lead);
        return win_weight_ * outcome.win[seat] + (1 - win_weight_) * squashed;
    }

    PerSeat<float> operator()(const Outcome& outcome) const {
        PerSeat<float> rewards;
        for (Seat seat = 0; seat < MaxSeats; ++seat) rewards[seat] = (*this)(outcome, seat);
        return rewards;
    }

  private:
    static constexpr float MixedWinWeight = 0.3F;
    float win_weight_;
    float per_point_;
};

}  // namespace nomads
