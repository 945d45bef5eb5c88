// Making a network, and playing with it.
#include <cmath>

#include "../../core/error.h"
#include "kernels.h"

namespace nomads {
namespace {

std::size_t parameter_count(std::size_t words, std::size_t width, std::size_t factors) {
    const std::size_t policy = factors > 0 ? (64 * words + 1 + factors) * Network::PolicyRank : 0;
    return (64 * words + 1 + Network::Dense) * width + Network::Dense +
           std::size_t{Network::Middle} * Network::Outputs + policy;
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

void Network::quantise() {
    // A unit's sum would be within one length of its weights, if features came and went at random.
    constexpr float Lengths = 8;
    const Eigen::Index rows = 64 * std::ssize(baseline_) + 1;  // the bias is the last
    const Eigen::Map<const Eigen::ArrayXXf> first(data(), width_, rows);
    Eigen::ArrayXf squares = Eigen::ArrayXf::Zero(width_);
    for (Eigen::Index row = 0; row < rows; ++row) squares += first.col(row).square();
    const Eigen::ArrayXf units = (Lengths * squares.sqrt()).max(1e-3F) / INT16_MAX;
    require(squares.allFinite(), "the weights are too large, or not finite");
    const Eigen::ArrayXf per_unit = units.inverse();
    for (Eigen::Index row = 0; row < rows; ++row)
        std::transform(
            data() + row * width_, data() + (row + 1) * width_, per_unit.data(),
            integers() + row * width_, [](float weight, float scale) {
                return static_cast<std::int16_t>(weight * scale + std::copysign(0.5F, weight));
            });
    quantise_dense(units.data());
}

// Each output gets the finest scale at which no activations can overflow its 32-bit sum.
void Network::quantise_dense(const float* units) {
    const Eigen::ArrayXXf dense = Eigen::ArrayXXf::Map(layers().dense, Dense, width_).rowwise() *
                                  Eigen::ArrayXf::Map(units, width_).transpose();
    for (int output = 0; output < Dense; ++output) {
        const auto weights = dense.row(output);
        const float one_sign = std::max(weights.max(0.0F).sum(), -weights.min(0.0F).sum());
        const float step = std::max(
            {one_sign / (UINT16_MAX - MaxWidth), weights.abs().maxCoeff() / INT16_MAX, 1e-20F});
        require(std::isfinite(step), "the weights are too large, or not finite");
        dense_units_[output] = step;
        for (int i = 0; i < width_; ++i)
            dense_integers()[2 * (i / 2 * Dense + output) + i % 2] =
                static_cast<std::int16_t>(std::lround(weights[i] / step));
    }
}

void Network::reset(Sums& sums) const {
    std::copy_n(integers() + 64 * baseline_.size() * width_, width_, sums.values.begin());
    std::ranges::copy(baseline_, sums.features.begin());
}

void Network::update(const Sums& from, const Features& features, Sums& to) const {
    const Changes changes(from.features.data(), features.data(), words());
    int start = 0;
    const auto add_in_runs_of = [&]<int Units> {
        constexpr int SpareRegisters = 12;
        if constexpr (Units <= SpareRegisters * ShortLanes)
            for (; start + Units <= width_; start += Units)
                add_rows<Units>(integers() + start, width_, changes, features, &from.values[start],
                                &to.values[start]);
    };
    add_in_runs_of.operator()<3 * Block>();
    add_in_runs_of.operator()<2 * Block>();
    add_in_runs_of.operator()<Block>();
    std::copy_n(features.begin(), words(), to.features.begin());
}

Outcome Network::outcome_of(const Pass& pass, const PerSeat<float>& lead_now) const {
    using Seats = Eigen::Array<float, MaxSeats, 1>;
    static const Seats Numbers = {0, 1, 2, 3};
    const Seats playing = (static_cast<float>(players_) - Numbers).max(0.0F).min(1.0F);
    const Seats leads = playing * (Seats::Map(lead_now.data()) +
                                   PointsPerUnit * pass.outputs.head<MaxSeats>().array());
    Outcome outcome;
    Seats::Map(outcome.lead.data()) = leads;

    const float slope = (FirstSharpness + pass.outputs[Sharpness]) * (1 / PointsPerUnit);
    const Seats biases = pass.outputs.segment<MaxSeats>(win_bias(0)).array() * Numbers.min(1.0F);
    const Seats logits = slope * leads + biases + (playing - 1) * 1e30F;
    const Seats odds = playing * (logits - logits.maxCoeff()).max(-40.0F).exp();
    Seats::Map(outcome.win.data()) = odds / odds.sum();
    return outcome;
}

Outcome Network::predict(const Sums& sums, const PerSeat<float>& lead_now) const {
    const Vector<Dense> products =
        dense_products(sums.values.data(), width_, dense_integers()).cast<float>();
    const Pass pass(layers(), products.cwiseProduct(Vector<Dense>::Map(dense_units_.data())));
    return outcome_of(pass, lead_now);
}

}  // namespace nomads
