// For noisy samples, such as playouts: an edge keeps the mean of its mover's rewards.
#pragma once

#include "backup.h"

namespace nomads {

class MeanBackup final : public Backup {
  public:
    using Backup::Backup;

    void prepare(Node& node, std::span<const Candidate> candidates,
                 std::span<const Outcome> /*opinions*/) const override {
        for (int i = 0; rule_.has_prior_value() && i < node.size; ++i)
            node.edges()[i].sum = fixed(candidates[i].reward);
    }

    // A visit under way is a virtual loss.
    void credit(const Step& step, std::int64_t rewards) const override {
        Node& node = *step.node;
        Edge& edge = step.edge();
        // Visits are read first. A thread that stalls in between then writes too high a mean, which
        // the next visit corrects. Too low a mean would starve the edge for good.
        const float share = rule_.per_sample(edge);
        const auto sum = static_cast<float>(add_to(edge.sum, rewards, rule_.shared()));
        if (node.closed(step.index)) return;
        poke(node.means()[step.index], sum * (share / RewardUnit));
        poke(node.bonuses()[step.index], rule_.bonus(edge.prior, share));
    }

    void back_up(const Path& path, const Outcome& outcome, Tally& tally) override {
        Outcome result = outcome;
        PerSeat<float> rewards = rewarder_(result);
        for (int depth = path.steps.size() - 1; depth >= 0; --depth) {
            const Step& step = path.steps[depth];
            const std::int64_t reward = fixed(rewards[step.node->mover]);
            step.deferred ? defer(step, reward) : credit(step, reward);
            // Closed edges are not visited, so the best of them stands in for worse open ones.
            if (Edge* proven = depth > 0 ? best_proven_edge(*step.node) : nullptr;
                proven != nullptr && beats(*proven, *step.node, step.index)) {
                result = exact(*proven);
                rewards = rewarder_(result);
            }
        }
        const Seat seat = path.steps[0].node->mover;
        tally += {1, result.win[seat], result.lead[seat]};
    }

    void read(Node& root, int edge, OptionFigures& sum) const override {
        const int samples =
            peek(root.edges()[edge].visits) + static_cast<int>(rule_.has_prior_value());
        if (samples == 0) return;
        const auto weight = static_cast<float>(samples);
        sum.reward_weight += weight;
        sum.reward += (mean_of(root.edges()[edge]) - sum.reward) * weight / sum.reward_weight;
    }

    std::vector<float> support(Node& node) const override {
        std::vector<float> visits(node.size);
        for (int i = 0; i < node.size; ++i)
            if (!node.closed(i)) visits[i] = static_cast<float>(node.edges()[i].visits);
        const auto most = static_cast<int>(std::ranges::max_element(visits) - visits.begin());
        if (Edge* proven = best_proven_edge(node); proven != nullptr && beats(*proven, node, most))
            visits[proven - node.edges()] = visits[most] + 1;
        return visits;
    }

  private:
    static std::int64_t fixed(float reward) {
        return static_cast<std::int64_t>(reward * RewardUnit);
    }

    float mean_of(Edge& edge) const {
        return static_cast<float>(peek(edge.sum)) * (rule_.per_sample(edge) / RewardUnit);
    }

    Outcome exact(Edge& proven) const {
        return exact_outcome(proven.certain_child()->proof, players_);
    }

    bool beats(Edge& proven, Node& node, int other) const {
        return rewarder_(exact(proven), node.mover) >= peek(node.means()[other]);
    }
};

}  // namespace nomads
