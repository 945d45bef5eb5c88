// A game given as its tree, built from the leaves up. The vertex that was added last is the start.
#pragma once

#include <numeric>

#include "core/field.h"
#include "core/game.h"

namespace nomads::toys {

class TreeGame {
  public:
    struct State {
        int vertex;
    };

    static constexpr About Info = {"tree", "A game for tests", 2, 4, 1, 1, 20};
    static constexpr int MaxMoves = 40;
    static constexpr int Prize = 20;

    explicit TreeGame(int players, const Table& /*options*/ = {}) : players_(players) {}

    int ending(PerSeat<int> scores) { return add({.actor = Over, .scores = scores}); }
    int won_by(Seat seat) {
        PerSeat<int> scores{};
        scores[seat] = Prize;
        return ending(scores);
    }
    int choice(Seat seat, const std::vector<int>& children) {
        return add({seat, children, std::vector(children.size(), 1)});
    }
    int draw(const std::vector<int>& children, const std::vector<int>& weights, int deck = 0) {
        return add({Chance, children, weights, deck});
    }

    // What has been added so far comes in a later turn than what is added next.
    void end_turn_here() { later_turn_ = start().vertex; }

    // Each seat wins as often as its weight says.
    int lottery(const std::vector<int>& weights) {
        std::vector<int> winners(weights.size());
        for (Seat seat = 0; seat < std::ssize(weights); ++seat) winners[seat] = won_by(seat);
        return draw(winners, weights);
    }

    int players() const { return players_; }
    static Table options() { return Table::Dict{}; }
    static int num_moves() { return MaxMoves; }
    static int num_ids() { return 2 * MaxMoves; }
    static std::string name(Move move) { return std::to_string(move.id); }
    static Move parse(const Names& words) { return Move(std::stoi(words[0])); }

    State start() const { return {static_cast<int>(vertices_.size()) - 1}; }
    Seat actor(State state) const { return at(state).actor; }
    int score(State state, Seat seat) const { return at(state).scores[seat]; }
    int turn(State state) const { return static_cast<int>(state.vertex <= later_turn_); }
    int deck(State state) const { return at(state).deck; }

    void legal_moves(State state, MoveList<TreeGame>& moves) const {
        for (int i = 0; i < std::ssize(at(state).children); ++i) moves.push_back(Move(i));
    }
    void chances(State state, OddsList<TreeGame>& outcomes) const {
        for (int id = MaxMoves; const int weight : at(state).weights)
            outcomes.push_back({Move(id++), weight});
    }
    Move sample_move(State state, Rng& rng) const {
        const std::vector<int>& weights = at(state).weights;
        int index = 0;
        for (int left = rng.below(std::reduce(weights.begin(), weights.end()));
             left >= weights[index]; ++index)
            left -= weights[index];
        return Move(actor(state) == Chance ? MaxMoves + index : index);
    }
    void play(State& state, Move move) const {
        state.vertex = at(state).children.at(move.id % MaxMoves);
    }

    void check(State state) const { require(state.vertex < std::ssize(vertices_), "no vertex"); }
    static Table table(State state) { return state.vertex; }
    State state_from(const Table& table) const { return {Field(table).integer(0, start().vertex)}; }

    // One bit for each vertex and seat.
    int feature_words() const { return (start().vertex + 1) * players_ / 64 + 1; }
    void features(State state, Seat seat, std::span<Word> words) const {
        const int feature = state.vertex * players_ + seat;
        std::ranges::fill(words, 0);
        words[feature / 64] = bit(feature % 64);
    }

  private:
    struct Vertex {
        Seat actor;
        std::vector<int> children = {};
        std::vector<int> weights = {};
        int deck = 0;
        PerSeat<int> scores = {};
    };

    int add(Vertex vertex) {
        vertices_.push_back(std::move(vertex));
        return start().vertex;
    }
    const Vertex& at(State state) const { return vertices_[state.vertex]; }

    int players_;
    int later_turn_ = -1;
    std::vector<Vertex> vertices_;
};

static_assert(OpenGame<TreeGame> && HasChance<TreeGame>);

// Two seats take one to three stones in turn, and the last stone wins. Move i takes i + 1.
// Seat s is to move with n stones left at vertex 2n + s. The start is a draw of the heap's size.
inline TreeGame nim(int most_stones) {
    TreeGame game(2);
    game.won_by(1);
    game.won_by(0);
    std::vector<int> heaps;
    for (int stones = 1; stones <= most_stones; ++stones) {
        for (const Seat seat : {0, 1}) {
            std::vector<int> children;
            for (int left = stones - 1; left >= std::max(0, stones - 3); --left)
                children.push_back(2 * left + 1 - seat);
            game.choice(seat, children);
        }
        heaps.push_back(2 * stones);
    }
    game.draw(heaps, std::vector(heaps.size(), 1));
    return game;
}

}  // namespace nomads::toys
