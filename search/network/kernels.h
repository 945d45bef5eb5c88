// The loops in which a network spends its time. Every instruction set gives the same sums.
#pragma once

#include "layers.h"

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace nomads {

#ifdef __AVX2__
constexpr int VectorBytes = 32;
#else
constexpr int VectorBytes = 16;
#endif

using Shorts = std::int16_t __attribute__((vector_size(VectorBytes), may_alias));
using Ints = std::int32_t __attribute__((vector_size(VectorBytes), may_alias));
using Floats = float __attribute__((vector_size(VectorBytes), may_alias));
// For a sum that may wrap on the way, and still end right.
using WrappingShorts = std::uint16_t __attribute__((vector_size(VectorBytes), may_alias));
constexpr int ShortLanes = VectorBytes / sizeof(std::int16_t);
constexpr int IntLanes = VectorBytes / sizeof(std::int32_t);

// Multiplies lane by lane, and adds each two neighbours.
inline Ints dot_pairs(Shorts a, Shorts b) {
#if defined(__AVX2__)
    return Ints(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__SSE2__)
    return Ints(_mm_madd_epi16(__m128i(a), __m128i(b)));
#elif defined(__aarch64__)
    const int32x4_t low = vmull_s16(vget_low_s16(int16x8_t(a)), vget_low_s16(int16x8_t(b)));
    return Ints(vpaddq_s32(low, vmull_high_s16(int16x8_t(a), int16x8_t(b))));
#else
    Ints sums;
    for (int i = 0; i < IntLanes; ++i) sums[i] = a[2 * i] * b[2 * i] + a[2 * i + 1] * b[2 * i + 1];
    return sums;
#endif
}

// Adds the rows of the features that were set, and takes away those of the features that were
// cleared, for `Units` units, which stay in registers meanwhile. Minus a row is its complement plus
// one, which needs neither a branch nor a multiplication.
template <int Units>
void add_rows(const std::int16_t* rows, int width, const Changes& changes, const Features& features,
              const std::int16_t* from, std::int16_t* to) {
    constexpr int Registers = Units / ShortLanes;
    WrappingShorts sums[Registers];  // std::array would drop the attributes
#pragma GCC unroll 16
    for (int i = 0; i < Registers; ++i) sums[i] = reinterpret_cast<const WrappingShorts*>(from)[i];
    std::uint16_t cleared = 0;
    for (const std::size_t feature : changes) {
        const auto* row = reinterpret_cast<const WrappingShorts*>(rows + feature * width);
        const auto flip = static_cast<std::uint16_t>(int{is_set(features, feature)} - 1);
        cleared -= flip;
#pragma GCC unroll 16
        for (int i = 0; i < Registers; ++i) sums[i] += row[i] ^ flip;
    }
#pragma GCC unroll 16
    for (int i = 0; i < Registers; ++i)
        reinterpret_cast<WrappingShorts*>(to)[i] = sums[i] + cleared;
}

// As the sign bit of a float: whether the feature is clear.
inline int flip_of(const Features& features, unsigned feature) {
    return static_cast<int>(unsigned{!is_set(features, feature)} << 31);
}

// The same as above in floats, into `sums`. Eigen would keep them in memory.
template <int Units>
void add_rows(const float* rows, int width, const Changes& changes, const Features& features,
              float* sums) {
    Floats totals[Units / IntLanes];
#pragma GCC unroll 16
    for (int i = 0; i < Units / IntLanes; ++i) totals[i] = reinterpret_cast<Floats*>(sums)[i];
    for (const std::size_t feature : changes) {
        const auto* row = reinterpret_cast<const Ints*>(rows + feature * width);
        const int flip = flip_of(features, feature);
#pragma GCC unroll 16
        for (int i = 0; i < Units / IntLanes; ++i) totals[i] += Floats(row[i] ^ flip);
    }
#pragma GCC unroll 16
    for (int i = 0; i < Units / IntLanes; ++i) reinterpret_cast<Floats*>(sums)[i] = totals[i];
}

// Its transpose: adds a step to the rows of the set features, and takes it from the others.
template <int Units>
void add_to_rows(float* rows, int width, const Changes& changes, const Features& features,
                 const float* step) {
    Ints steps[Units / IntLanes];
#pragma GCC unroll 16
    for (int i = 0; i < Units / IntLanes; ++i) steps[i] = reinterpret_cast<const Ints*>(step)[i];
    for (const std::size_t feature : changes) {
        auto* row = reinterpret_cast<Floats*>(rows + feature * width);
        const int flip = flip_of(features, feature);
#pragma GCC unroll 16
        for (int i = 0; i < Units / IntLanes; ++i) row[i] += Floats(steps[i] ^ flip);
    }
}

// The ReLU of the sums, times `weights`, which is [width / 2][Dense][2]. Two pairs in three are
// zero, but finding them costs more than multiplying by them.
inline Eigen::Vector<std::int32_t, Network::Dense> dense_products(const std::int16_t* sums,
                                                                  int width,
                                                                  const std::int16_t* weights) {
    Ints active[Network::MaxWidth / ShortLanes];
    for (int i = 0; i < width / ShortLanes; ++i) {
        const Shorts sum = reinterpret_cast<const Shorts*>(sums)[i];
        active[i] = Ints(sum > 0 ? sum : 0);
    }
    Ints totals[Network::Dense / IntLanes] = {};
    const auto* row = reinterpret_cast<const Shorts*>(weights);
#pragma GCC unroll 4
    for (int pair = 0; pair < width / 2; ++pair) {
        const auto both = Shorts(Ints{} + reinterpret_cast<const std::int32_t*>(active)[pair]);
        for (Ints& total : totals) total += dot_pairs(both, *row++);
    }
    Eigen::Vector<std::int32_t, Network::Dense> products;
    std::memcpy(products.data(), totals, sizeof totals);
    return products;
}

}  // namespace nomads
