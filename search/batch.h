// Many searches whose leaves are valued by the caller, a batch at a time: gather, evaluate,
// resolve.
#pragma once

#include "search/encoding.h"
#include "search/search.h"

namespace nomads {

template <Game G>
class Batch {
  public:
    // Each search gives up to `leaves` leaves to a batch, kept apart by virtual loss.
    Batch(const G& game, Settings settings, std::span<const ViewOf<G>> views,
          std::span<const Word> seeds, int leaves)
        : game_(game), leaves_(leaves), seconds_(settings.seconds), threads_(settings.threads) {
        settings.threads = 1;
        settings.memory =
            std::max(1, settings.memory / std::max(1, static_cast<int>(views.size())));
        for (std::size_t i = 0; i < views.size(); ++i)
            searches_.emplace_back(game, settings).start(views[i], seeds[i]);
        waiting_.resize(views.size());
    }

    // Descends in every unfinished search, and returns the number of leaves. None means done.
    int gather(Monitor& monitor) {
        const bool late = seconds_ && seconds_since(began_) >= *seconds_;
        run_tasks(std::ssize(searches_), threads_, monitor, [&](std::int64_t i, int) {
            if (!late || !searches_[i].walker().rooted())
                gather_from(searches_[i], waiting_[i], monitor);
        });
        int total = 0;
        for (const auto& leaves : waiting_) total += static_cast<int>(leaves.size());
        return total;
    }

    // Writes a row for each leaf, from its mover's view.
    void encode(const Rows& rows) const {
        std::size_t row = 0;
        for (const auto& leaves : waiting_)
            for (const Leaf<G>& leaf : leaves) encode_row(game_, leaf.state, rows, row++);
    }

    // `logits` is [leaves, num_moves]. `values` is [leaves, players], from each mover on.
    void resolve(const float* logits, const float* values) {
        for (std::size_t i = 0; i < searches_.size(); ++i) {
            for (const Leaf<G>& leaf : waiting_[i]) {
                resolve_leaf(searches_[i].walker(), leaf, logits, values);
                logits += game_.num_moves();
                values += game_.players();
            }
            waiting_[i].clear();
        }
    }

    Result result(int index, bool lines) {
        Result found = searches_.at(index).result(lines);
        found.seconds = seconds_since(began_);
        return found;
    }

  private:
    void gather_from(Search<G>& search, std::vector<Leaf<G>>& leaves, Monitor& monitor) const {
        Walker<G>& walker = search.walker();
        while (!walker.finished() && std::ssize(leaves) < leaves_) {
            if (search.tree().crowded()) search.tree().make_room();
            Leaf<G>& leaf = leaves.emplace_back();
            walker.descend(leaf);
            if (leaf.path.empty()) return;  // nothing can go on until the root has its priors
            if (leaf.mover != Over) continue;
            walker.back_up(leaf, outcome_of(game_, leaf.state));
            leaves.pop_back();
            monitor.check();
            if (seconds_ && seconds_since(began_) >= *seconds_) return;
        }
    }

    void resolve_leaf(Walker<G>& walker, const Leaf<G>& leaf, const float* logits,
                      const float* values) const {
        Outcome outcome = outcome_of(game_, leaf.state);  // with no estimate, the lead is today's
        for (int i = 0; i < game_.players(); ++i) {
            if (!(values[i] >= -Slack && values[i] <= 1 + Slack))
                fail("gave the value ", std::isnan(values[i]) ? "NaN" : concat(values[i]),
                     ", but a share of the win is from 0 to 1");
            outcome.win[(leaf.mover + i) % game_.players()] = std::clamp(values[i], 0.0F, 1.0F);
        }
        const auto is_legal = walker.legality(leaf.veiled, leaf);
        Candidates<G> candidates;
        for (const Move move : leaf.moves) {
            if (!is_legal(move)) continue;
            if (std::isnan(logits[move.id])) fail("gave NaN as the logit of ", game_.name(move));
            candidates.push_back({move, logits[move.id], outcome.win[leaf.mover]});
        }
        softmax_priors(candidates);
        const float average = 1 / static_cast<float>(candidates.size());
        for (const Move move : leaf.moves)
            if (!is_legal(move)) candidates.push_back({move, average, outcome.win[leaf.mover]});
        walker.expand(leaf, candidates);
        walker.back_up(leaf, outcome);
    }

    static constexpr float Slack = 1e-2F;  // for the rounding of half-precision models

    const G& game_;
    int leaves_;
    std::optional<double> seconds_;
    int threads_;
    Clock::time_point began_ = Clock::now();
    std::deque<Search<G>> searches_;
    std::vector<std::vector<Leaf<G>>> waiting_;
};

}  // namespace nomads
