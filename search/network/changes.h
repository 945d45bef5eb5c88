// The features in which two positions differ.
#pragma once

#include <cstring>

#include "network.h"

namespace nomads {

// A loop over each word's bits would mispredict where it ends. So a table lists the bits of a byte
// at once: first the bytes that differ, and then their features.
class Changes {
  public:
    Changes(const Word* from, const Word* to, int words) {
        std::array<Word, MaxFeatureWords> differences;
        std::array<std::uint16_t, std::size_t{8} * (MaxFeatureWords + 1)> bytes;
        std::uint16_t* last_byte = bytes.data();
        for (int word = 0; word < words; ++word) {
            differences[word] = from[word] ^ to[word];
            append(last_byte, 8 * word, nonzero_bytes(differences[word]));
        }
        static_assert(std::endian::native == std::endian::little);
        std::uint16_t* last = features_.data();
        for (const std::uint16_t* byte = bytes.data(); byte < last_byte; ++byte)
            append(last, 8 * *byte, reinterpret_cast<std::uint8_t*>(differences.data())[*byte]);
        size_ = static_cast<int>(last - features_.data());
    }

    const std::uint16_t* begin() const { return features_.data(); }
    const std::uint16_t* end() const { return features_.data() + size_; }

  private:
    using Eight = std::uint16_t __attribute__((vector_size(16), may_alias));

    static std::uint8_t nonzero_bytes(Word word) {
#ifdef __SSE2__
        using Bytes = char __attribute__((vector_size(16)));
        using Words = Word __attribute__((vector_size(16)));
        return static_cast<std::uint8_t>(~__builtin_ia32_pmovmskb128(Bytes(Words{word, 0}) == 0));
#else
        constexpr Word Low = 0x7f7f7f7f7f7f7f7f;
        const Word tops = (((word & Low) + Low) | word) & ~Low;
        return static_cast<std::uint8_t>(tops * 0x0002040810204081 >> 56);
#endif
    }

    // It writes eight entries, of which the spare ones are overwritten later.
    static void append(std::uint16_t*& end, int start, std::uint8_t set) {
        alignas(16) static constexpr auto Members = [] {
            std::array<std::array<std::uint16_t, 8>, 256> lists{};
            for (int byte = 0; byte < 256; ++byte)
                for (int i = 0; const int member : members(byte)) lists[byte][i++] = member;
            return lists;
        }();
        const Eight list = *reinterpret_cast<const Eight*>(Members[set].data()) +
                           static_cast<std::uint16_t>(start);
        std::memcpy(end, &list, sizeof list);  // unaligned, which Clang lets no alias declare
        end += count(set);
    }

    int size_;
    std::array<std::uint16_t, std::size_t{64} * MaxFeatureWords + 8> features_;
};

inline bool is_set(const Features& features, unsigned feature) {
    return ((features[feature / 64] >> feature % 64) & 1) != 0;
}

// 1 if the feature is set, and -1 if not.
inline int sign_of(const Features& features, unsigned feature) {
    return 2 * int{is_set(features, feature)} - 1;
}

}  // namespace nomads
