// The network in floats: gradient descent.
#include <cmath>
#include <numeric>

#include "whitening.h"

namespace nomads {
namespace {

using ExactSums = Vector<Network::MaxWidth>;

ExactSums exact_sums(const float* rows, const float* bias, int width, const Changes& changes,
                     const Features& features) {
    constexpr int Block = Network::Block;
    ExactSums sums;
    std::copy_n(bias, width, sums.data());
    for (int start = 0; start < width; start += Block)
        add_rows<Block>(rows + start, width, changes, features, &sums[start]);
    return sums;
}

}  // namespace

Network::Pass Network::forward(const float* sums) const {
    const Layers at = layers();
    Vector<Dense> total = Vector<Dense>::Zero();
    for (int start = 0; start < width_; start += Block)
        for (const int unit : members(active_units(sums + start)))
            total += sums[start + unit] * at.dense_row(start + unit);
    return {at, total};
}

Outcome Network::predict_exactly(const Features& features, const PerSeat<float>& lead_now) const {
    const Changes changes(baseline_.data(), features.data(), words());
    const ExactSums sums = exact_sums(layers().rows, layers().bias, width_, changes, features);
    return outcome_of(forward(sums.data()), lead_now);
}

Network::Loss Network::learn(std::span<const Sample> samples, float rate, Rng& rng,
                             float most_variance) {
    if (samples.empty()) return {};
    Whitening whitening(*this, samples, most_variance, rng);
    std::vector<int> order(samples.size());
    std::iota(order.begin(), order.end(), 0);
    rng.shuffle(std::span(order));
    Loss loss;
    for (std::size_t i = 0; i < order.size(); ++i) {
        const Sample& next = samples[order[std::min(i + 1, order.size() - 1)]];
        for (std::size_t word = 0; word < baseline_.size(); word += 8)
            __builtin_prefetch(&next.features[word]);
        __builtin_prefetch(&next.target);
        loss += descend(samples[order[i]], rate, whitening);
    }
    whitening.fold_into(layers().rows);
    return loss;
}

Network::Loss Network::descend(const Sample& sample, float rate, Whitening& whitening) {
    const Layers at = layers();
    const Changes changes(baseline_.data(), sample.features.data(), words());
    const Whitening::Scores scores = whitening.scores_of(changes, sample.features);
    ExactSums sums = exact_sums(at.rows, at.bias, width_, changes, sample.features);
    for (int start = 0; start < width_; start += Block)
        whitening.add_correction(start, scores, &sums[start]);
    const Pass pass = forward(sums.data());
    const Outcome guess = outcome_of(pass, sample.lead_now);

    // The win head reads the leads, but does not train them.
    Loss loss = {.lead = std::pow(guess.lead[0] - sample.target.lead[0], 2)};
    Vector<Outputs> output_error = Vector<Outputs>::Zero();
    for (int seat = 0; seat < players_; ++seat) {
        const float weight = seat == 0 ? 1 : OtherSeatsWeight / static_cast<float>(players_ - 1);
        const float lead_error = (guess.lead[seat] - sample.target.lead[seat]) / PointsPerUnit;
        output_error[seat] = weight * std::clamp(lead_error, -1.0F, 1.0F);
        const float win_error = WinWeight * (guess.win[seat] - sample.target.win[seat]);
        output_error[Sharpness] += win_error * guess.lead[seat] / PointsPerUnit;
        if (seat > 0) output_error[win_bias(seat)] = win_error;
        loss.win -= sample.target.win[seat] * std::log(guess.win[seat]);
    }

    Head head(at.head);
    Vector<Dense> dense_error;
    dense_error << (pass.middle.array() > 0).select(head.transpose().lazyProduct(output_error), 0),
        output_error;
    const Vector<Dense> dense_step = -rate * DenseRate * dense_error;
    head += dense_step.tail<Outputs>().lazyProduct(pass.middle.transpose());
    VectorAt<Dense>(at.dense_bias) += dense_step;

    for (int start = 0; start < width_; start += Block) {
        Vector<Block> step = Vector<Block>::Zero();
        for (const int unit : members(active_units(sums.data() + start))) {
            step[unit] = -rate * at.dense_row(start + unit).dot(dense_error);
            at.dense_row(start + unit) += sums[start + unit] * dense_step;
        }
        whitening.damp(start, scores, step);
        VectorAt<Block>(at.bias + start) += step;
        add_to_rows<Block>(at.rows + start, width_, changes, sample.features, step.data());
    }
    return loss;
}

void Network::scale_leads(float factor) {
    const Layers at = layers();
    Vector<Outputs> scales = Vector<Outputs>::Ones();
    scales.head<MaxSeats>().fill(factor);
    scales[Sharpness] = 1 / factor;
    for (int unit = 0; unit <= width_; ++unit)  // the bias is the last row
        at.dense_row(unit).tail<Outputs>().array() *= scales.array();
    Head(at.head).array().colwise() *= scales.array();
    at.dense_bias[Middle + Sharpness] += FirstSharpness * (1 / factor - 1);
}

}  // namespace nomads
