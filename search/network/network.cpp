// Making a network, and playing with it.
#include <cmath>

#include "core/error.h"
#include "search/network/layers.h"

namespace nomads {
namespace {

std::size_t parameter_count(std::size_t words, std::size_t width, std::size_t factors) {
    const std::size_t policy = factors > 0 ? (64 * words + 1 + factors) * Network::PolicyRank : 0;
    return (64 * words + 1 + Network::Dense) * width + Network::Dense +
           std::size_t{Network::Middle} * Network::Outputs + policy;
}

// Unsigned, so that a sum may wrap on the way and still end right.
#ifdef __AVX2__
using Lanes = std::uint16_t __attribute__((vector_size(32), may_alias));
#else
using Lanes = std::uint16_t __attribute__((vector_size(16), may_alias));
#endif

// Adds the changed rows for `Units` units, which stay in registers meanwhile.
template <int Units>
void add_rows(const std::int16_t* rows, int width, const Changes& changes, const Features& features,
              const std::int16_t* from, std::int16_t* to) {
    constexpr int Registers = Units * sizeof(std::int16_t) / sizeof(Lanes);
    Lanes sums[Registers];  // std::array would drop the attributes
    for (int i = 0; i < Registers; ++i) sums[i] = reinterpret_cast<const Lanes*>(from)[i];
    for (const std::size_t feature : changes) {
        const auto* row = reinterpret_cast<const Lanes*>(rows + feature * width);
        const auto sign = static_cast<std::uint16_t>(sign_of(features, feature));
        for (int i = 0; i < Registers; ++i) sums[i] += sign * row[i];
    }
    for (int i = 0; i < Registers; ++i) reinterpret_cast<Lanes*>(to)[i] = sums[i];
}

}  // namespace

Network::Network(int players, int width, std::span<const Word> baseline,
                 std::span<const float> parameters, int factors)
    : players_(players),
      width_(width),
      factors_(factors),
      baseline_(baseline.begin(), baseline.end()),
      size_(parameters.size()) {
    require(players >= 2 && players <= MaxSeats, "a network is for 2 to ", MaxSeats, " players");
    require(width >= Block && width <= MaxWidth && width % Block == 0,
            "the width must be a multiple of ", Block, " up to ", MaxWidth, ", not ", width);
    require(factors >= 0 && factors <= MaxFactors, "a policy has at most ", MaxFactors, " factors");
    require(baseline.size() <= MaxFeatureWords &&
                size_ == parameter_count(baseline.size(), width, factors),
            "the layers do not fit together");
    const auto pages = [](std::size_t bytes) {
        return Pages(bytes > Pages::Huge / 8 ? std::max(bytes, Pages::Huge) : bytes);
    };
    memory_ = pages(size_ * sizeof(float));
    integers_ = pages(size_ * sizeof(std::int16_t));
    std::ranges::copy(parameters, data());
    quantise();
}

Network::Network(const Network& other)
    : Network(other.players_, other.width_, other.baseline_, other.parameters(), other.factors_) {}

Network Network::random(int players, int width, std::span<const Word> baseline, Word seed,
                        int factors) {
    const std::vector<float> zeros(parameter_count(baseline.size(), std::clamp(width, 0, MaxWidth),
                                                   std::clamp(factors, 0, MaxFactors)));
    Network network(players, width, baseline, zeros, factors);
    const Layers at = network.layers();
    Rng rng(seed);
    const auto fill = [&](float* begin, float* end, float spread) {
        std::generate(begin, end, [&] { return spread * (2 * rng.uniform() - 1); });
    };
    fill(at.rows, at.bias, 0.02F);
    fill(at.dense, at.dense_bias, 1.2F / std::sqrt(static_cast<float>(width)));
    fill(at.head, at.policy_rows, 0.3F);
    fill(at.policy_rows, at.policy_bias, 0.02F);
    fill(at.factor_rows, network.data() + network.size_, 0.15F);
    std::fill_n(at.dense_bias, Middle, 0.1F);
    network.quantise();
    return network;
}

bool Network::finite() const {
    return Eigen::Map<const Eigen::VectorXf>(data(), static_cast<Eigen::Index>(size_)).allFinite();
}

void Network::quantise() {
    // A unit's sum would be within one length of its weights, if features came and went at random.
    constexpr float Lengths = 8;
    const Eigen::Index rows = 64 * std::ssize(baseline_) + 1;  // the bias is the last
    const Eigen::Map<const Eigen::ArrayXXf> first(data(), width_, rows);
    Eigen::ArrayXf squares = Eigen::ArrayXf::Zero(width_);
    for (Eigen::Index row = 0; row < rows; ++row) squares += first.col(row).square();
    unit_ = std::max(Lengths * std::sqrt(squares.maxCoeff()), 1.0F) / INT16_MAX;
    require(std::isfinite(unit_) && squares.allFinite(),
            "the weights are too large, or not finite");
    const float per_unit = 1 / unit_;
    std::transform(data(), data() + first.size(), integers(), [=](float weight) {
        return static_cast<std::int16_t>(weight * per_unit + std::copysign(0.5F, weight));
    });
}

void Network::reset(Sums& sums) const {
    std::copy_n(integers() + 64 * baseline_.size() * width_, width_, sums.values.begin());
    std::ranges::copy(baseline_, sums.features.begin());
}

void Network::update(const Sums& from, const Features& features, Sums& to) const {
    const Changes changes(from.features.data(), features.data(), words());
    int start = 0;
    for (; sizeof(Lanes) == 32 && start + 2 * Block <= width_; start += 2 * Block)
        add_rows<2 * Block>(integers() + start, width_, changes, features, &from.values[start],
                            &to.values[start]);
    for (; start < width_; start += Block)
        add_rows<Block>(integers() + start, width_, changes, features, &from.values[start],
                        &to.values[start]);
    std::copy_n(features.begin(), words(), to.features.begin());
}

Outcome Network::outcome_of(const Pass& pass, const PerSeat<float>& lead_now, bool wins) const {
    Outcome outcome;
    for (int seat = 0; seat < players_; ++seat)
        outcome.lead[seat] = lead_now[seat] + PointsPerUnit * pass.outputs[seat];
    if (!wins) return outcome;

    const float slope = (FirstSharpness + pass.outputs[Sharpness]) / PointsPerUnit;
    Eigen::Array4f logits = Eigen::Array4f::Constant(-1e30F);
    for (int seat = 0; seat < players_; ++seat)
        logits[seat] = slope * outcome.lead[seat] + (seat > 0 ? pass.outputs[win_bias(seat)] : 0);
    const Eigen::Array4f odds = (logits - logits.maxCoeff()).max(-40.0F).exp();
    const float total = odds.sum();
    for (int seat = 0; seat < players_; ++seat) outcome.win[seat] = odds[seat] / total;
    return outcome;
}

Outcome Network::predict(const Sums& sums, const PerSeat<float>& lead_now, bool wins) const {
    return outcome_of(forward(sums.values.data(), unit_), lead_now, wins);
}

}  // namespace nomads
