// What a search keeps about the moves at its root, and how it ranks them.
#pragma once

#include <span>
#include <vector>

#include "core/rng.h"
#include "search/selection.h"

namespace nomads {

// Sums over the simulations that began with one move. Edges keep only rewards, to stay small.
struct Tally {
    std::int64_t finished = 0;
    double wins = 0;
    double leads = 0;
    double rewards = 0;
    double rewards_squared = 0;
    double rewards_by_wins = 0;
    double rewards_by_leads = 0;

    void operator+=(const Tally& other) {
        finished += other.finished;
        wins += other.wins;
        leads += other.leads;
        rewards += other.rewards;
        rewards_squared += other.rewards_squared;
        rewards_by_wins += other.rewards_by_wins;
        rewards_by_leads += other.rewards_by_leads;
    }
    void add(const Outcome& outcome, Seat seat, double reward) {
        const double win = outcome.win[seat];
        const double lead = outcome.lead[seat];
        *this += {1, win, lead, reward, reward * reward, reward * win, reward * lead};
    }

    // Minimax gives a move a reward other than its leaves' mean. This moves the wins and leads to
    // match, along the lines that fit them to the reward over `all` of the search's leaves.
    void shift_to(double reward, const Tally& all);
};

// One root move, over all trees and worlds.
struct RootMove {
    int visits = 0;
    float prior = 0;
    float reward = 0;  // the mean, or the first opinion if there are no visits
    float noise = 0;   // Gumbel noise, drawn once for the search
};

// Sequential halving with Gumbel noise (Danihelka, Guez, Schrittwieser and Silver, 2022). It spends
// few simulations well, and its policy is an improvement even so.
class Halving {
  public:
    Halving() = default;
    Halving(int moves, int simulations);

    // The index of the move to visit next. Call it once for each simulation.
    int next(std::span<const RootMove> moves);

  private:
    void begin_round(std::span<const RootMove> moves);

    std::vector<int> survivors_;
    int per_round_ = 0;
    int visits_left_ = 0;
    bool begun_ = false;
};

// The indices of the moves, best first.
std::vector<int> ranking(std::span<const RootMove> moves, const Settings& settings);

// The target for a policy network: the shares of the visits, or Gumbel's improved policy.
std::vector<float> improved_policy(std::span<const RootMove> moves, const Settings& settings);

// Turns logits, held in place of the priors, into priors that sum to one.
void softmax_priors(std::span<Candidate> candidates);

// Mixes Dirichlet noise into priors, as AlphaZero does at the root. `noise` 1 makes it a quarter.
void add_prior_noise(std::span<Candidate> candidates, float noise, Rng& rng);

inline float gumbel_noise(Rng& rng) { return -std::log(-std::log(rng.uniform())); }

}  // namespace nomads
