// How a node chooses among its edges, and how an edge learns from a simulation.
//   UCT (Kocsis and Szepesvari, 2006):  mean + c * sqrt(ln N) / sqrt(n)
//   PUCT (Silver et al., 2017):         mean + c * sqrt(N) * prior / (1 + n)
#pragma once

#include <cmath>
#include <span>

#include "core/playout.h"
#include "search/node.h"
#include "search/settings.h"

namespace nomads {

// A move of a new node, with the evaluator's first opinion of it.
struct Candidate {
    Move move;
    float prior;
    float reward;
};

// Good to 1e-5 for x >= 1, and unlike std::log the same on every machine.
inline float portable_log(float x) {
    const int bits = std::bit_cast<int>(x);
    const auto mantissa = std::bit_cast<float>((bits & 0x7fffff) | 0x3f800000);
    const float z = (mantissa - 1) / (mantissa + 1);
    const float zz = z * z;
    return static_cast<float>((bits >> 23) - 127) * 0.69314718F +
           z * (2 + zz * (2.0F / 3 + zz * (2.0F / 5 + zz * (2.0F / 7))));
}

// Turns an outcome into one number from 0 to 1 for a seat to maximise. The lead keeps a search
// trying when the game is nearly decided, and is far less noisy than who won a playout.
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

  private:
    static constexpr float MixedWinWeight = 0.3F;
    float win_weight_;
    float per_point_;
};

class Selector {
  public:
    Selector(const Settings& settings, bool shared)
        : c_(static_cast<float>(settings.c)),
          puct_(settings.selection != Selection::Uct),
          primed_(puct_ || !settings.uses_playouts()),
          shared_(shared) {}

    // A primed edge counts its first opinion as one visit. Other edges are each tried once first.
    bool primed() const { return primed_; }

    void build(Node& node, Seat mover, bool veiled, std::span<const Candidate> candidates) const {
        node = {.visits = 0,
                .urgency = urgency(0),
                .size = static_cast<int>(candidates.size()),
                .mover = mover,
                .veiled = veiled};
        const std::size_t last_lanes = Node::padded(node.size) - Node::Lanes;
        std::fill_n(node.means() + last_lanes, Node::Lanes, -1.0F);
        std::fill_n(node.bonuses() + last_lanes, Node::Lanes, 0.0F);
        for (int i = 0; const auto& [move, prior, reward] : candidates) {
            node.edges()[i] = {primed_ ? fixed(reward) : 0, nullptr, 0, 0, prior, move};
            node.means()[i] = primed_ ? reward : Untried;
            node.bonuses()[i++] = puct_ ? prior : 1;
        }
    }

    int select(Node& node) const { return node.best_edge(shared_); }

    // Among the moves that are legal in this world. Each is explored by how often it was available,
    // not by how often the node was visited (Cowling, Powley and Whitehouse, 2012).
    int select_available(Node& node, auto is_legal) const {
        const int visits = peek(node.visits);
        const float usual_urgency = peek(node.urgency);
        int best = 0;
        float best_score = -1;
        for (int i = 0; i < node.size; ++i) {
            Edge& edge = node.edges()[i];
            if (!is_legal(edge.move)) {
                add_to(edge.absences, 1, shared_);
                continue;
            }
            const int absences = peek(edge.absences);
            const float weight =
                absences == 0 ? usual_urgency : urgency(std::max(visits - absences, 0));
            const float score = peek(node.means()[i]) + weight * peek(node.bonuses()[i]);
            best = score > best_score ? i : best;
            best_score = std::max(score, best_score);
        }
        return best;
    }

    // A visit is counted on the way down. Until its reward arrives it is a virtual loss, which
    // steers the other descents elsewhere.
    void count_visit(Node& node, int index) const {
        poke(node.urgency, urgency(add_to(node.visits, 1, shared_)));
        add_to(node.edges()[index].visits, 1, shared_);
    }

    void add_reward(Node& node, int index, float reward) const {
        Edge& edge = node.edges()[index];
        // Visits are read first. A thread that stalls in between then writes too high a mean, which
        // the next visit corrects. Too low a mean would starve the edge for good.
        const float share = 1 / static_cast<float>(peek(edge.visits) + static_cast<int>(primed_));
        const auto rewards = static_cast<float>(add_to(edge.rewards, fixed(reward), shared_));
        poke(node.means()[index], rewards * (share / RewardUnit));
        poke(node.bonuses()[index], bonus(edge, share));
    }

    // In place of add_reward: moves the mean by `weight` of the way to the reward, and returns it.
    float revise(Node& node, int index, float reward, float weight) const {
        const float old = peek(node.means()[index]);
        const float mean = old + weight * (reward - old);
        poke(node.means()[index], mean);
        refresh_bonus(node, index);
        return mean;
    }

    void refresh_bonus(Node& node, int index) const {
        Edge& edge = node.edges()[index];
        poke(node.bonuses()[index], bonus(edge, 1 / static_cast<float>(peek(edge.visits) + 1)));
    }

  private:
    static constexpr float Untried = 1e30F;

    static std::int64_t fixed(float reward) {
        return static_cast<std::int64_t>(reward * RewardUnit);
    }

    float bonus(const Edge& edge, float per_visit) const {
        return puct_ ? edge.prior * per_visit : std::sqrt(per_visit);
    }

    float urgency(int visits) const {
        const auto n = static_cast<float>(visits + static_cast<int>(primed_));
        return c_ * std::sqrt(puct_ ? n : portable_log(std::max(n, 1.0F)));
    }

    float c_;
    bool puct_;
    bool primed_;
    bool shared_;
};

}  // namespace nomads
