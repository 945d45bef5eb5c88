// Words as sets, so that rules read as set algebra.
#pragma once

#include <bit>
#include <cassert>

#include "types.h"

#ifdef __BMI2__
#include <immintrin.h>
#endif

namespace nomads {

constexpr Word bit(int index) { return Word{1} << index; }
constexpr bool has(Word set, int index) { return ((set >> index) & 1) != 0; }
constexpr int count(Word set) { return std::popcount(set); }
constexpr bool several(Word set) { return (set & (set - 1)) != 0; }
constexpr int lowest(Word set) { return std::countr_zero(set); }
constexpr int highest(Word set) { return 63 - std::countl_zero(set); }
constexpr Word only_lowest(Word set) { return set & -set; }

// The set {0, ..., n - 1}, for n from 0 to 64.
constexpr Word first(int n) { return n >= 64 ? ~Word{0} : bit(n) - 1; }

// The whole set or nothing, with no branch to mispredict.
constexpr Word only_if(bool condition, Word set) { return set & -Word{condition}; }

#ifdef __BMI2__
// Before Zen 3, AMD runs pdep in microcode, slower than a loop.
inline const bool FastPdep = [] {
    __builtin_cpu_init();
    return !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h");
}();
#endif

// The set that holds only the member of rank n, counted from 0.
inline Word only_nth(Word set, int n) {
    assert(n >= 0 && n < count(set));
#ifdef __BMI2__
    if (FastPdep) [[likely]]
        return _pdep_u64(bit(n), set);
#endif
    for (; n > 0; --n) set &= set - 1;
    return only_lowest(set);
}

inline int nth(Word set, int n) { return lowest(only_nth(set, n)); }

// Walks a set in ascending order: for (int hex : members(huts)).
class Members {
  public:
    constexpr explicit Members(Word set) : rest_(set) {}
    constexpr Members begin() const { return *this; }
    static constexpr Members end() { return Members(0); }
    constexpr int operator*() const { return lowest(rest_); }
    constexpr void operator++() { rest_ &= rest_ - 1; }
    constexpr bool operator==(const Members&) const = default;

  private:
    Word rest_;
};

constexpr Members members(Word set) { return Members(set); }

}  // namespace nomads
