// Positions as rows of the arrays that a learner reads.
#pragma once

#include <cstring>

#include "core/view.h"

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
    static constexpr auto Spread = [] {
        std::array<std::array<std::uint8_t, 8>, 256> spread{};
        for (int byte = 0; byte < 256; ++byte)
            for (int i = 0; i < 8; ++i) spread[byte][i] = static_cast<std::uint8_t>(has(byte, i));
        return spread;
    }();
    for (const Word word : words)
        for (int shift = 0; shift < 64; shift += 8, bytes += 8)
            std::memcpy(bytes, Spread[(word >> shift) & 0xff].data(), 8);
}

// Writes what the seat to move knows, and may do.
template <Game G>
void encode_row(const G& game, const typename G::State& state, const Rows& rows, std::size_t row) {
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
        std::fill_n(mask, game.num_moves(), false);
        for (const Move move : moves) mask[move.id] = true;
    }
    if (rows.legal != nullptr) {
        std::int16_t* ids = rows.legal + row * G::MaxMoves;
        for (int i = 0; i < moves.size(); ++i) ids[i] = static_cast<std::int16_t>(moves[i].id);
        for (int i = moves.size(); i < G::MaxMoves && ids[i] != -1; ++i) ids[i] = -1;
        rows.legal_count[row] = moves.size();
    }
}

}  // namespace nomads
