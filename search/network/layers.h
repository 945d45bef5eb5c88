// What playing and learning share of the network's insides. Eigen stays out of public headers.
#pragma once

#include <Eigen/Core>
#include <cstring>

#include "changes.h"

namespace nomads {

template <int Size>
using Vector = Eigen::Matrix<float, Size, 1>;
template <int Size>
using VectorAt = Eigen::Map<Vector<Size>, Eigen::Aligned32>;
using Head = Eigen::Map<Eigen::Matrix<float, Network::Outputs, Network::Middle>, Eigen::Aligned32>;

// Outputs 0 to 3 are the leads to be gained. A seat's win logit is its final lead times the
// sharpness, plus a bias for every seat but the viewer. So the win head is sensible from the start.
constexpr int Sharpness = 4;
constexpr float FirstSharpness = 1.5F;
constexpr int win_bias(int seat) { return Sharpness + seat; }

// Which of a block's units are past the ReLU. That is about a quarter of them.
inline Word active_units(const float* sums) {
    std::array<std::uint8_t, Network::Block> flags;
    for (int unit = 0; unit < Network::Block; ++unit) flags[unit] = sums[unit] > 0 ? 1 : 0;
    Word active = 0;
    for (int start = 0; start < Network::Block; start += 8) {
        Word eight = 0;
        std::memcpy(&eight, flags.data() + start, sizeof eight);
        active |= (eight * 0x0102040810204080 >> 56) << start;  // gathers the bytes' low bits
    }
    return active;
}

struct Network::Layers {
    float* rows;
    float* bias;
    float* dense;
    float* dense_bias;
    float* head;
    float* policy_rows;
    float* policy_bias;
    float* factor_rows;

    VectorAt<Dense> dense_row(int unit) const {
        return VectorAt<Dense>(dense + std::ptrdiff_t{unit} * Dense);
    }
};

struct Network::Pass {
    Vector<Middle> middle;
    Vector<Outputs> outputs;

    // The rest of the way, from the dense layer's sums without their bias.
    Pass(const Layers& at, const Vector<Dense>& sums) {
        const Vector<Dense> total = sums + VectorAt<Dense>(at.dense_bias);
        middle = total.head<Middle>().cwiseMax(0.0F);
        // Two sums, so that each addition need not wait for the last.
        const Head weights(at.head);
        outputs = total.tail<Outputs>() +
                  weights.leftCols<Middle / 2>().lazyProduct(middle.head<Middle / 2>()) +
                  weights.rightCols<Middle / 2>().lazyProduct(middle.tail<Middle / 2>());
    }
};

inline Network::Layers Network::layers() const {
    const std::size_t width = width_;
    float* bias = data() + 64 * baseline_.size() * width;
    float* dense_bias = bias + width + width * Dense;
    float* head = dense_bias + Dense;
    float* policy_rows = head + std::ptrdiff_t{Middle} * Outputs;
    float* policy_bias = policy_rows + (factors_ > 0 ? 64 * baseline_.size() * PolicyRank : 0);
    float* factor_rows = policy_bias + (factors_ > 0 ? PolicyRank : 0);
    return {data(), bias, bias + width, dense_bias, head, policy_rows, policy_bias, factor_rows};
}

}  // namespace nomads
