// Positions as rows of the arrays that a learner reads.
#pragma once

#include <cstring>

#include "../../core/view.h"

namespace nomads {

// Arrays with a row for each position, owned by the caller. Those left null are not written.
struct Rows {
    std::uint8_t* features = nullptr;  // [n, 64 * feature_words], 0 or 1
    Word* packed = nullptr;            // [n, feature_words]
    bool* mask = nullptr;              // [n, num_moves]
    std::int16_t* legal = nullptr;     // [n, MaxMoves]: ids, then -1. It must begin all -1
    std::int32_t* legal_count = nullptr;
    std::int32_t* player = nullptr;
};

// One byte for each bit.
inline void unpack(std::span<const Word> words, std::uint8_t* bytes) {
    constexpr Word Ones = 0x0101010101010101;
    constexpr Word Diagonal = 0x8040201008040201;  // bit n of byte n
#ifdef __AVX2__
    using Bytes = std::uint8_t __attribute__((vector_size(32)));
    using Words = Word __attribute__((vector_size(32)));
    const auto bits = Bytes(Words{} + Diagonal);
    for (const Word word : words)
        for (const Word half : {Word{0}, 4 * Ones}) {
            const Words sources = Words{0, Ones, 2 * Ones, 3 * Ones} + half;
            const auto spread =
                Bytes(_mm256_shuffle_epi8(__m256i(Words{} + word), __m256i(sources)));
            const Bytes flags = Bytes((spread & bits) == bits) & 1;
            std::memcpy(bytes, &flags, sizeof flags);
            bytes += sizeof flags;
        }
#else
    for (const Word word : words)
        for (int shift = 0; shift < 64; shift += 8, bytes += 8) {
            const Word bits = (word >> shift & 0xff) * Ones & Diagonal;
            const Word eight = (bits + 0x7f * Ones) >> 7 & Ones;
            std::memcpy(bytes, &eight, sizeof eight);
        }
#endif
}

// Writes what the seat to move knows, and may do. Returns its moves.
template <Game G>
MoveList<G> encode_row(const G& game, const typename G::State& state, const Rows& rows,
                       std::size_t row) {
    const Seat mover = game.actor(state);
    std::array<Word, MaxFeatureWords> buffer;
    const auto words = std::span(buffer).first(game.feature_words());
    features_of(game, state, mover, words);
    if (rows.features != nullptr) unpack(words, rows.features + row * 64 * words.size());
    if (rows.packed != nullptr) std::ranges::copy(words, rows.packed + row * words.size());
    if (rows.player != nullptr) rows.player[row] = mover;

    MoveList<G> moves;
    game.legal_moves(state, moves);
    if (rows.mask != nullptr) {
        bool* mask = rows.mask + row * game.num_moves();
        std::fill_n(mask, game.num_moves(), false);  // all of it, since its owner may write in it
        for (const Move move : moves) mask[move.id] = true;
    }
    if (rows.legal != nullptr) {
        std::int16_t* ids = rows.legal + row * G::MaxMoves;
        for (int i = 0; i < moves.size(); ++i) ids[i] = static_cast<std::int16_t>(moves[i].id);
        for (int i = moves.size(); i < G::MaxMoves && ids[i] != -1; ++i) ids[i] = -1;
        rows.legal_count[row] = moves.size();
    }
    return moves;
}

}  // namespace nomads
