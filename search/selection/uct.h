// UCT (Kocsis and Szepesvári, 2006): mean + c * sqrt(ln N) / sqrt(n).
#pragma once

#include <cmath>

#include "rule.h"

namespace nomads {

// Good to 1e-5 for x >= 1, and unlike std::log the same on every machine.
inline float portable_log(float x) {
    const int bits = std::bit_cast<int>(x);
    const auto mantissa = std::bit_cast<float>((bits & 0x7fffff) | 0x3f800000);
    const float z = (mantissa - 1) / (mantissa + 1);
    const float zz = z * z;
    return static_cast<float>((bits >> 23) - 127) * 0.69314718F +
           z * (2 + zz * (2.0F / 3 + zz * (2.0F / 5 + zz * (2.0F / 7))));
}

inline float root_of_log(int n) { return std::sqrt(portable_log(static_cast<float>(n))); }

// Filled when the library loads, since a lazy table would add a check to every step of a descent.
inline const auto RootsOfLogs = [] {
    std::array<float, 1 << 16> roots{};
    for (int n = 1; n < std::ssize(roots); ++n) roots[n] = root_of_log(n);
    return roots;
}();

class Uct : public Rule {
  public:
    static constexpr RuleInfo Info = {.name = "uct"};
    using Rule::Rule;

    float exploration_scale(int visits) const override {
        const int samples = std::max(visits + static_cast<int>(has_prior_value()), 1);
        return c_ *
               (samples < std::ssize(RootsOfLogs) ? RootsOfLogs[samples] : root_of_log(samples));
    }

    float bonus(float /*prior*/, float per_sample) const override { return std::sqrt(per_sample); }
};

}  // namespace nomads
