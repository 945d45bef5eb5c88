// Keeps leaves for a caller to value, several at a time. Virtual loss keeps them apart.
#pragma once

#include "../../core/error.h"
#include "method.h"

namespace nomads {

template <Game G>
class BatchedMethod final : public Method<G> {
    using Method<G>::game_, Method<G>::worlds_, Method<G>::worker_, Method<G>::candidates_,
        Method<G>::leaves_;

  public:
    BatchedMethod(const Worlds<G>& worlds, Worker& worker, int most_leaves)
        : Method<G>(worlds, worker), most_leaves_(most_leaves) {}

    Leaf<G>& free_leaf() override {
        return waiting_ < leaves_.size() ? leaves_[waiting_] : leaves_.emplace_back();
    }

    std::optional<Outcome> evaluate(Leaf<G>& leaf) override {
        if (leaf.mover == Over) return outcome_of(game_, leaf.state);
        ++waiting_;
        return std::nullopt;
    }

    bool waiting() const override { return waiting_ > 0; }

    // Nothing can go on from a root until it has its priors.
    bool can_take_more() const override {
        return waiting_ == 0 || (waiting_ < most_leaves_ && !leaves().back().at_root());
    }

    std::span<const Leaf<G>> leaves() const { return std::span(leaves_).first(waiting_); }

    // `logits` is [leaves, num_moves]. `values` is [leaves, players], from each mover on. With
    // no values, a playout values each leaf.
    void resolve(const float* logits, const float* values) {
        for (Leaf<G>& leaf : std::span(leaves_).first(waiting_)) {
            const Outcome outcome = values != nullptr ? outcome_from(leaf, values) : play_out(leaf);
            // One playout says too little to be every move's first value.
            const float even = 1 / static_cast<float>(game_.players());
            expand_with(leaf, logits, values != nullptr ? outcome.win[leaf.mover] : even);
            worker_.back_up(leaf, outcome);
            logits += game_.num_moves();
            if (values != nullptr) values += game_.players();
        }
        waiting_ = 0;
    }

  private:
    static constexpr float Slack = 1e-2F;  // for the rounding of half-precision models

    Outcome play_out(Leaf<G>& leaf) {
        typename G::State state = leaf.state;
        leaf.moves_played += guided_playout(game_, state, worker_.rng);
        return outcome_of(game_, state);
    }

    Outcome outcome_from(const Leaf<G>& leaf, const float* values) const {
        Outcome outcome = outcome_of(game_, leaf.state);  // with no estimate, the lead is today's
        for (int i = 0; i < game_.players(); ++i) {
            if (!(values[i] >= -Slack && values[i] <= 1 + Slack))
                fail("gave the value ", std::isnan(values[i]) ? "NaN" : concat(values[i]),
                     ", but a share of the win is from 0 to 1");
            outcome.win[(leaf.mover + i) % game_.players()] = std::clamp(values[i], 0.0F, 1.0F);
        }
        return outcome;
    }

    void expand_with(Leaf<G>& leaf, const float* logits, float value) {
        candidates_.clear();
        for (const Move edge : this->edges_at(leaf)) {
            if (!worlds_.is_legal(leaf, edge)) continue;
            const Move move = leaf.at_root() ? worker_.root.line(edge).front() : edge;
            if (std::isnan(logits[move.id])) fail("gave NaN as the logit of ", game_.name(move));
            candidates_.push_back({edge, logits[move.id], value});
        }
        softmax_priors(candidates_);
        const float average = 1 / static_cast<float>(candidates_.size());
        for (const Move edge : this->edges_at(leaf))
            if (!worlds_.is_legal(leaf, edge)) candidates_.push_back({edge, average, value});
        this->expand(leaf);
    }

    std::size_t most_leaves_;
    std::size_t waiting_ = 0;
};

}  // namespace nomads
