// PUCT (Silver and others, 2017): mean + c * sqrt(N) * prior / (1 + n).
#pragma once

#include <cmath>

#include "rule.h"

namespace nomads {

class Puct : public Rule {
  public:
    static constexpr RuleInfo Info = {.name = "puct", .uses_priors = true};
    using Rule::Rule;

    float exploration_scale(int visits) const override {
        return c_ * std::sqrt(static_cast<float>(visits + 1));
    }

    float bonus(float prior, float per_sample) const override { return prior * per_sample; }

    // Dirichlet noise, as in AlphaZero. `noise=1` makes it a quarter of the priors.
    void add_noise(std::span<Candidate> at_root, Rng& rng) const override {
        std::vector<float> draws(at_root.size());
        for (float& draw : draws) draw = -std::log(rng.uniform());
        normalise(draws);
        const float share = 0.25F * static_cast<float>(settings_.noise);
        for (std::size_t i = 0; i < draws.size(); ++i)
            at_root[i].prior += share * (draws[i] - at_root[i].prior);
    }
};

}  // namespace nomads
