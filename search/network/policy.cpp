// The policy: features -> 32 -> a score for each factor, with no ReLU. A move scores the sum of its
// two factors. It only has to put the best move among the first few.
#include "kernels.h"

namespace nomads {
namespace {

constexpr int Rank = Network::PolicyRank;
using Summary = Eigen::Map<Vector<Rank>>;
using ConstSummary = Eigen::Map<const Vector<Rank>>;

VectorAt<Rank> row_of(float* rows, std::ptrdiff_t index) {
    return VectorAt<Rank>(rows + index * Rank);
}

}  // namespace

void Network::policy(PolicyOutput& output) const {
    const Layers at = layers();
    const Changes changes(baseline_.data(), output.features.data(), words());
    Vector<Rank> summary = VectorAt<Rank>(at.policy_bias);
    add_rows<Rank>(at.policy_rows, Rank, changes, output.features, summary.data());
    Summary(output.summary.data()) = summary;
    Eigen::VectorXf::Map(output.scores.data(), factors_).noalias() =
        Eigen::Matrix<float, Eigen::Dynamic, Rank, Eigen::RowMajor>::Map(at.factor_rows, factors_,
                                                                         Rank) *
        summary;
}

float Network::learn_policy(const PolicySample& sample, float rate) {
    PolicyOutput output;
    output.features = sample.features;
    policy(output);
    const auto& targets = sample.targets;
    const Layers at = layers();
    const auto odds_by = [&](auto logit_of) {
        Eigen::ArrayXf odds(targets.size());
        std::ranges::transform(targets, odds.begin(), logit_of);
        odds = (odds - odds.maxCoeff()).max(-40.0F).exp();
        return Eigen::ArrayXf(odds / odds.sum());
    };
    const Eigen::ArrayXf wanted = odds_by(&PolicyTarget::logit);
    const Eigen::ArrayXf given =
        odds_by([&](const PolicyTarget& target) { return output.score(target.factors); });
    const Eigen::ArrayXf steps = rate * (wanted - given);

    Vector<Rank> step = Vector<Rank>::Zero();
    for (int i = 0; i < targets.size(); ++i)
        for (const int factor : targets[i].factors) {
            step += steps[i] * row_of(at.factor_rows, factor);
            row_of(at.factor_rows, factor) += steps[i] * ConstSummary(output.summary.data());
        }
    VectorAt<Rank>(at.policy_bias) += step;
    const Changes changes(baseline_.data(), output.features.data(), words());
    add_to_rows<Rank>(at.policy_rows, Rank, changes, output.features, step.data());
    return -(wanted * given.log()).sum();
}

}  // namespace nomads
