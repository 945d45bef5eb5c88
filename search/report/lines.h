// Reads expected play out of the graphs.
#pragma once

#include <deque>
#include <map>

#include "../methods/method.h"
#include "../result.h"

namespace nomads {

template <Game G>
int turn_of(const G& game, const typename G::State& state) {
    if constexpr (requires { game.turn(state); })
        return game.turn(state);
    else
        return 0;
}

template <Game G>
class LineReader {
  public:
    LineReader(const Worlds<G>& worlds, Method<G>& method, const Backup& backup,
               std::deque<Graph>& graphs)
        : worlds_(worlds), method_(method), backup_(backup), graphs_(graphs) {}

    // Goes to the position after these moves from the root, always in the same world.
    void go_to(std::span<const Move> moves) {
        rng_ = Rng(0);
        worlds_.sample(leaf_, rng_);
        turn_ = turn_of(worlds_.game, leaf_.state);
        in_turn_ = true;
        for (const Move move : moves) play(move);
    }

    // A turn ends where another seat or chance moves, or where the game says so.
    bool in_turn() const { return in_turn_; }
    Key position() const { return hash_of(leaf_.state); }
    std::span<const Move> moves() const { return leaf_.moves; }

    // How much speaks for each move here, or nothing if search has not visited any of them twice.
    std::map<Move, float> support() const {
        std::map<Move, float> weights;
        std::map<Move, int> visits;
        bool known = false;
        for (Graph& graph : graphs_)
            if (Node* node = graph.find(worlds_.key_of(leaf_)))
                for (int i = 0; const float weight : backup_.support(*node)) {
                    const Edge& edge = node->edges()[i];
                    weights[edge.move] += weight;
                    known |= (visits[edge.move] += edge.visits) > 1 || node->closed(i);
                    ++i;
                }
        return known ? weights : std::map<Move, float>{};
    }

    Move plausible_move() { return method_.plausible_move(leaf_, rng_); }

    // A line runs to the end of the turn, and on while the graph has an opinion. It stops at a
    // chance step, and before a move that would rest on a guess at another seat's cards. `proven`
    // is the node after `first`, if that is exact. Returns the position where the turn ends.
    Key read(const Line& first, Node* proven, MoveReport& report) {
        constexpr int MostRepliesShown = 12;
        go_to(first);
        report.line.assign(first.begin() + 1, first.end());
        report.own_moves = static_cast<int>(report.line.size());
        Key end = position();
        while (leaf_.mover >= 0 && (in_turn_ || !hides(worlds_.game)) &&
               std::ssize(report.line) < report.own_moves + MostRepliesShown) {
            const std::optional<Move> move = expected_move(proven);
            if (!move && !in_turn_) break;
            report.line.push_back(move ? *move : plausible_move());
            const bool own = in_turn_;
            report.own_moves += static_cast<int>(own);
            play(report.line.back());
            if (own) end = position();
        }
        return end;
    }

  private:
    void play(Move move) {
        worlds_.play(leaf_, move);
        leaf_.mover = worlds_.game.actor(leaf_.state);
        in_turn_ &= leaf_.mover == worlds_.seat() && turn_of(worlds_.game, leaf_.state) == turn_;
        if (leaf_.mover >= 0) worlds_.list_moves(leaf_);
    }

    std::optional<Move> expected_move(Node*& proven) const {
        if (leaf_.moves.size() == 1) return leaf_.moves[0];
        if (proven != nullptr) {
            Edge& edge = *best_proven_edge(*proven);
            proven = edge.child;
            return edge.move;
        }
        const std::map<Move, float> weights = support();
        if (weights.empty()) return std::nullopt;
        return std::ranges::max_element(weights, {}, [](auto entry) { return entry.second; })
            ->first;
    }

    const Worlds<G>& worlds_;
    Method<G>& method_;
    const Backup& backup_;
    std::deque<Graph>& graphs_;
    Leaf<G> leaf_;
    Rng rng_{0};
    int turn_ = 0;
    bool in_turn_ = true;
};

}  // namespace nomads
