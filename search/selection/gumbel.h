// Sequential halving with Gumbel noise at the root (Danihelka, Guez, Schrittwieser and Silver,
// 2022), and PUCT below it. It spends few simulations well, and its policy is an improvement even
// so.
#pragma once

#include "puct.h"

namespace nomads {

class Gumbel final : public Puct {
  public:
    static constexpr RuleInfo Info = {.name = "gumbel", .uses_priors = true, .plans_ahead = true};
    using Puct::Puct;

    void start(const Plan& plan) override {
        figures_ = plan.figures;
        Rng rng(plan.seed);
        const float scale = std::max(static_cast<float>(settings_.noise), TieBreak);
        noise_.resize(plan.options);
        for (float& noise : noise_) noise = scale * -std::log(-std::log(rng.uniform()));
        const auto considered = static_cast<unsigned>(std::min(plan.options, MostConsidered));
        per_round_ = plan.simulations / std::max<int>(std::bit_width(considered - 1), 1);
        survivors_.clear();
        visits_left_ = 0;
    }

    // The root's edges are in the order of the options, since this rule never reuses a node.
    int select_at_root(Node& /*root*/) override {
        if (visits_left_ == 0) begin_round();
        const int size = static_cast<int>(survivors_.size());
        return survivors_[size - 1 - --visits_left_ % size];
    }

    void add_noise(std::span<Candidate> /*at_root*/, Rng& /*rng*/) const override {}

    std::vector<int> ranking(Figures options) const override {
        const std::vector<float> scores = scores_of(options);
        std::vector<int> order = sorted_by(
            options.size(), [&](int i) { return std::pair(options[i].visits, scores[i]); });
        // The two finalists may be one visit apart, when the budget ends between their turns.
        if (order.size() > 1 && options[order[1]].visits > 0 &&
            options[order[0]].visits - options[order[1]].visits <= settings_.threads &&
            scores[order[1]] > scores[order[0]])
            std::swap(order[0], order[1]);
        return order;
    }

    std::vector<float> policy(Figures options) const override {
        std::vector<float> shares = improved_logits(options);
        const float top = std::ranges::max(shares);
        for (float& share : shares) share = std::exp(share - top);
        normalise(shares);
        return shares;
    }

  private:
    static constexpr int MostConsidered = 16;
    static constexpr float TieBreak = 1e-3F;

    // The prior's logit plus the paper's sigma(q), with its constants. Rewards are not stretched to
    // fill 0 to 1, which would make noise look decisive in a quiet position.
    static std::vector<float> improved_logits(Figures options) {
        const int most_visits = std::ranges::max(options, {}, &OptionFigures::visits).visits;
        std::vector<float> logits;
        for (const OptionFigures& option : options)
            logits.push_back(std::log(std::max(option.prior, 1e-30F)) +
                             static_cast<float>(50 + most_visits) * option.reward);
        return logits;
    }

    std::vector<float> scores_of(Figures options) const {
        std::vector<float> scores = improved_logits(options);
        for (std::size_t i = 0; i < scores.size(); ++i) scores[i] += noise_[i];
        return scores;
    }

    void begin_round() {
        const std::vector<OptionFigures> options = figures_();
        const std::vector<float> scores = scores_of(options);
        const auto survives = [&](int i) {
            return survivors_.empty() || std::ranges::count(survivors_, i) > 0;
        };
        const int wanted = survivors_.empty() ? std::min(MostConsidered, per_round_)
                                              : static_cast<int>(survivors_.size()) / 2;
        const int kept = std::min(static_cast<int>(options.size()), std::max(2, wanted));
        survivors_ = sorted_by(options.size(), [&](int i) {
            return std::tuple(!options[i].proof, survives(i), scores[i]);
        });
        survivors_.resize(kept);
        visits_left_ = kept * std::max(1, per_round_ / kept);
    }

    std::function<std::vector<OptionFigures>()> figures_;
    std::vector<float> noise_;
    std::vector<int> survivors_;
    int per_round_ = 0;
    int visits_left_ = 0;
};

}  // namespace nomads
