#include "search/network.h"

#include <Eigen/Core>
#include <cmath>

#include "core/error.h"

namespace nomads {
namespace {

template <int Size>
using Vector = Eigen::Matrix<float, Size, 1>;
template <int Size>
using VectorAt = Eigen::Map<Vector<Size>, Eigen::Aligned32>;
template <int Size>
using ConstVectorAt = Eigen::Map<const Vector<Size>, Eigen::Aligned32>;
using Head = Eigen::Map<Eigen::Matrix<float, Network::Outputs, Network::Middle>, Eigen::Aligned32>;

// Outputs 0 to 3 are the leads to be gained. A seat's win logit is its final lead times the
// sharpness, plus a bias for every seat but the viewer. So the win head is sensible from the start.
constexpr int Sharpness = 4;
constexpr float FirstSharpness = 1.5F;
constexpr int win_bias(int seat) { return Sharpness + seat; }

std::size_t parameter_count(std::size_t words, std::size_t width) {
    return (64 * words + 1 + Network::Dense) * width + Network::Dense +
           std::size_t{Network::Middle} * Network::Outputs;
}

// The rows in which two positions differ, each with +1 if it is set in the second and -1 if not.
struct Changes {
    Changes(const Word* from, const Word* to, int words, int width) {
        Word changed_words = 0;
        for (int word = 0; word < words; ++word)
            changed_words |= Word{from[word] != to[word]} << word;
        for (const int word : members(changed_words))
            for (const int index : members(from[word] ^ to[word]))
                rows[size++] = {(64 * word + index) * width,
                                static_cast<float>(2 * static_cast<int>(has(to[word], index)) - 1)};
    }

    struct Row {
        int offset;
        float sign;
    };
    const Row* begin() const { return rows.data(); }
    const Row* end() const { return rows.data() + size; }

    int size = 0;
    std::array<Row, std::size_t{64} * MaxFeatureWords> rows;
};

void add_rows(const float* rows, const Changes& changes, const float* from, float* to, int width) {
    for (int start = 0; start < width; start += Network::Block) {
        Vector<Network::Block> sum = ConstVectorAt<Network::Block>(from + start);
        for (const auto [offset, sign] : changes)
            sum += sign * ConstVectorAt<Network::Block>(rows + offset + start);
        VectorAt<Network::Block>(to + start) = sum;
    }
}

}  // namespace

struct Network::Layers {
    float* rows;
    float* bias;
    float* dense;
    float* dense_bias;
    float* head;

    VectorAt<Dense> dense_row(int unit) const {
        return VectorAt<Dense>(dense + std::ptrdiff_t{unit} * Dense);
    }
};

struct Network::Pass {
    Vector<Middle> middle;
    Vector<Outputs> outputs;
};

Network::Network(int players, int width, std::span<const Word> baseline,
                 std::span<const float> parameters)
    : players_(players),
      width_(width),
      baseline_(baseline.begin(), baseline.end()),
      size_(parameters.size()) {
    require(players >= 2 && players <= MaxSeats, "a network is for 2 to ", MaxSeats, " players");
    require(width >= Block && width <= MaxWidth && width % Block == 0,
            "the width must be a multiple of ", Block, " up to ", MaxWidth, ", not ", width);
    require(baseline.size() <= MaxFeatureWords && size_ == parameter_count(baseline.size(), width),
            "the layers do not fit together");
    memory_ = Pages(
        std::max(size_ * sizeof(float), size_ * sizeof(float) > Pages::Huge / 4 ? Pages::Huge : 0));
    std::ranges::copy(parameters, data());
}

Network::Network(const Network& other)
    : Network(other.players_, other.width_, other.baseline_, other.parameters()) {}

Network Network::random(int players, int width, std::span<const Word> baseline, Word seed) {
    const std::vector<float> zeros(
        parameter_count(baseline.size(), std::clamp(width, 0, MaxWidth)));
    Network network(players, width, baseline, zeros);
    const Layers at = network.layers();
    Rng rng(seed);
    const auto fill = [&](float* begin, float* end, float spread) {
        std::generate(begin, end, [&] { return spread * (2 * rng.uniform() - 1); });
    };
    fill(at.rows, at.bias, 0.02F);
    fill(at.dense, at.dense_bias, 1.2F / std::sqrt(static_cast<float>(width)));
    fill(at.head, at.head + std::ptrdiff_t{Middle} * Outputs, 0.3F);
    std::fill_n(at.dense_bias, Middle, 0.1F);
    return network;
}

Network::Layers Network::layers() const {
    const std::size_t width = width_;
    float* bias = data() + 64 * baseline_.size() * width;
    float* dense_bias = bias + width + width * Dense;
    return {data(), bias, bias + width, dense_bias, dense_bias + Dense};
}

bool Network::finite() const {
    return Eigen::Map<const Eigen::VectorXf>(data(), static_cast<Eigen::Index>(size_)).allFinite();
}

void Network::reset(Sums& sums) const {
    std::copy_n(layers().bias, width_, sums.values.begin());
    std::ranges::copy(baseline_, sums.features.begin());
}

void Network::update(const Sums& from, const Features& features, Sums& to) const {
    const int words = static_cast<int>(baseline_.size());
    const Changes changes(from.features.data(), features.data(), words, width_);
    add_rows(data(), changes, from.values.data(), to.values.data(), width_);
    std::copy_n(features.begin(), words, to.features.begin());
}

Network::Pass Network::forward(const Sums& sums) const {
    const Layers at = layers();
    // Two sums, so that the additions do not all wait for each other.
    Vector<Dense> even = VectorAt<Dense>(at.dense_bias);
    Vector<Dense> odd = Vector<Dense>::Zero();
    for (int start = 0; start < width_; start += Block) {
        const ConstVectorAt<Block> block(sums.values.data() + start);
        const Vector<Block> hidden = block.cwiseMax(0.0F);
        Word active = 0;
        for (int unit = 0; unit < Block; ++unit) active |= Word{block[unit] > 0} << unit;
        for (; several(active); active &= active - 1) {
            even += hidden[lowest(active)] * at.dense_row(start + lowest(active));
            active &= active - 1;
            odd += hidden[lowest(active)] * at.dense_row(start + lowest(active));
        }
        if (active != 0) even += hidden[lowest(active)] * at.dense_row(start + lowest(active));
    }
    even += odd;
    Pass pass;
    pass.middle = even.head<Middle>().cwiseMax(0.0F);
    pass.outputs = even.tail<Outputs>() + Head(at.head).lazyProduct(pass.middle);
    return pass;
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
    return outcome_of(forward(sums), lead_now, wins);
}

Network::Loss Network::learn(const Lesson& lesson, float rate) {
    const Layers at = layers();
    const Changes changes(baseline_.data(), lesson.features.data(),
                          static_cast<int>(baseline_.size()), width_);
    Sums sums;
    add_rows(at.rows, changes, at.bias, sums.values.data(), width_);
    const Pass pass = forward(sums);
    const Outcome guess = outcome_of(pass, lesson.lead_now, true);

    // The win head reads the leads, but does not train them.
    Loss loss = {.lead = std::pow(guess.lead[0] - lesson.target.lead[0], 2)};
    Vector<Outputs> output_error = Vector<Outputs>::Zero();
    for (int seat = 0; seat < players_; ++seat) {
        const float weight = seat == 0 ? 1 : OtherSeatsWeight / static_cast<float>(players_ - 1);
        const float lead_error = (guess.lead[seat] - lesson.target.lead[seat]) / PointsPerUnit;
        output_error[seat] = weight * std::clamp(lead_error, -1.0F, 1.0F);
        const float win_error = WinWeight * (guess.win[seat] - lesson.target.win[seat]);
        output_error[Sharpness] += win_error * guess.lead[seat] / PointsPerUnit;
        if (seat > 0) output_error[win_bias(seat)] = win_error;
        loss.win -= lesson.target.win[seat] * std::log(guess.win[seat]);
    }

    Head head(at.head);
    Vector<Dense> dense_error;
    dense_error << (pass.middle.array() > 0).select(head.transpose().lazyProduct(output_error), 0),
        output_error;
    const Vector<Dense> dense_step = -rate * DenseRate * dense_error;
    head += dense_step.tail<Outputs>().lazyProduct(pass.middle.transpose());
    VectorAt<Dense>(at.dense_bias) += dense_step;

    for (int start = 0; start < width_; start += Block) {
        Word active = 0;
        for (int unit = 0; unit < Block; ++unit)
            active |= Word{sums.values[start + unit] > 0} << unit;
        Vector<Block> step = Vector<Block>::Zero();
        for (const int unit : members(active)) {
            step[unit] = -rate * at.dense_row(start + unit).dot(dense_error);
            at.dense_row(start + unit) += sums.values[start + unit] * dense_step;
        }
        VectorAt<Block>(at.bias + start) += step;
        for (const auto [offset, sign] : changes)
            VectorAt<Block>(at.rows + offset + start) += sign * step;
    }
    return loss;
}

void Network::absorb(const Network& learner, const Network& origin, float share) {
    const auto all = [](const Network& network) {
        return Eigen::Map<Eigen::VectorXf>(network.data(),
                                           static_cast<Eigen::Index>(network.size_));
    };
    all(*this) += share * (all(learner) - all(origin));
}

}  // namespace nomads
