// What playing and learning share of the network's insides. Eigen stays out of public headers.
#pragma once

#include <Eigen/Core>
#include <cstring>

#include "search/network/network.h"

namespace nomads {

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

// The features in which two positions differ.
struct Changes {
    Changes(const Word* from, const Word* to, int words) {
        // Most words differ in a bit or two. Writing four entries for each, of which the spare ones
        // are overwritten, costs less than mispredicting where each word's loop ends.
        constexpr int Stride = 4;
        Word changed_words = 0;
        for (int word = 0; word < words; ++word)
            changed_words |= Word{from[word] != to[word]} << word;
        for (const int word : members(changed_words)) {
            Word rest = from[word] ^ to[word];
            std::uint16_t* next = features.data() + size;
            size += count(rest);
            do {
                for (int i = 0; i < Stride; ++i, rest &= rest - 1)
                    *next++ = static_cast<std::uint16_t>(64 * word + lowest(rest | bit(63)));
            } while (rest != 0);
        }
    }

    const std::uint16_t* begin() const { return features.data(); }
    const std::uint16_t* end() const { return features.data() + size; }

    int size = 0;
    std::array<std::uint16_t, std::size_t{64} * (MaxFeatureWords + 1)> features;
};

// 1 if the feature is set, and -1 if not.
inline int sign_of(const Features& features, unsigned feature) {
    return 2 * static_cast<int>((features[feature / 64] >> feature % 64) & 1) - 1;
}

// Which of a block's units are past the ReLU. That is about a quarter of them.
template <class Sum>
Word active_units(const Sum* sums) {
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

template <class Sum>
Network::Pass Network::forward(const Sum* sums, float scale) const {
    const Layers at = layers();
    Vector<Dense> total = Vector<Dense>::Zero();
    for (int start = 0; start < width_; start += Block)
        for (const int unit : members(active_units(sums + start)))
            total += static_cast<float>(sums[start + unit]) * at.dense_row(start + unit);
    total = scale * total + VectorAt<Dense>(at.dense_bias);
    Pass pass;
    pass.middle = total.head<Middle>().cwiseMax(0.0F);
    pass.outputs = total.tail<Outputs>() + Head(at.head).lazyProduct(pass.middle);
    return pass;
}

}  // namespace nomads
