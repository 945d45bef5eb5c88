// UCT with rapid action value estimation (Gelly and Silver, 2011). A move is also credited with
// each simulation in which its seat played it later on. That mean is biased but soon known, so it
// leads at first, and gives way to the move's own mean as visits come.
#pragma once

#include "uct.h"

namespace nomads {

class Rave final : public Uct {
    struct AllMovesAsFirst {
        std::int64_t rewards;
        std::int64_t samples;
    };

  public:
    static constexpr RuleInfo Info = {
        .name = "rave", .learns = true, .bytes_per_edge = sizeof(AllMovesAsFirst)};
    using Uct::Uct;

    int select(Node& node, Legality legal) override {
        return best_by(node, legal, [&](int i) {
            AllMovesAsFirst& later = data_of<AllMovesAsFirst>(node)[i];
            const float own = peek(node.means()[i]);
            const auto samples = static_cast<float>(peek(later.samples));
            if (samples == 0 || node.closed(i)) return own;
            const float quick = static_cast<float>(peek(later.rewards)) / (samples * RewardUnit);
            const auto visits = static_cast<float>(peek(node.edges()[i].visits));
            if (visits == 0) return own == Node::Untried ? 1 + quick : quick;
            return own + std::sqrt(Equivalence / (3 * visits + Equivalence)) * (quick - own);
        });
    }

    void learn(const Path& path, const PerSeat<float>& rewards) override {
        ++simulation_;
        for (const auto [seat, move] : path.playout) last_played(seat, move) = simulation_;
        for (int depth = path.steps.size() - 1; depth >= 0; --depth) {
            const Step& step = path.steps[depth];
            Node& node = *step.node;
            if (node.mover == Chance) continue;
            last_played(node.mover, step.edge().move) = simulation_;
            const auto reward = static_cast<std::int64_t>(rewards[node.mover] * RewardUnit);
            for (int i = 0; i < node.size; ++i)
                if (last_played(node.mover, node.edges()[i].move) == simulation_) {
                    AllMovesAsFirst& later = data_of<AllMovesAsFirst>(node)[i];
                    add_to(later.rewards, reward, shared());
                    add_to(later.samples, std::int64_t{1}, shared());
                }
        }
    }

  private:
    static constexpr float Equivalence = 30;  // the visits at which the two means weigh the same

    std::int64_t& last_played(Seat seat, Move move) {
        if (move.id >= last_played_.size()) last_played_.resize(move.id + 1);
        return last_played_[move.id][seat];
    }

    std::vector<PerSeat<std::int64_t>> last_played_;  // the simulation, by move and seat
    std::int64_t simulation_ = 0;
};

}  // namespace nomads
