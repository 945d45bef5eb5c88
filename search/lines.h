// Reads the expected continuation of a root move out of the trees.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "search/judge.h"
#include "search/result.h"
#include "search/walker.h"

namespace nomads {

inline std::optional<Move> most_visited(std::deque<Tree>& trees, Key key) {
    std::map<Move, int> visits;
    for (Tree& tree : trees)
        if (Node* node = tree.find(key))
            for (const Edge& edge : std::span(node->edges(), node->size))
                visits[edge.move] += edge.visits;
    const auto best = std::ranges::max_element(visits, {}, [](auto entry) { return entry.second; });
    return best != visits.end() && best->second > 1 ? std::optional(best->first) : std::nullopt;
}

// Finishes a turn where the tree has ended.
template <Game G>
Move plausible_move(const G& game, const Leaf<G>& leaf, std::optional<Judge<G>>& judge, Rng& rng) {
    if (judge)
        return best_move(leaf.moves, [&](Move move) {
            return judge->after(leaf.state, move, leaf.mover, false).lead[leaf.mover];
        });
    return guided_move(game, leaf.state, rng);
}

// A line runs to the end of the turn, and on while the tree has an opinion. It stops at a chance
// step, and before a move that would rest on a guess at another seat's cards.
template <Game G>
void read_line(const G& game, const Walker<G>& walker, std::deque<Tree>& trees,
               std::optional<Judge<G>>& judge, MoveReport& report) {
    constexpr int MostRepliesShown = 12;
    Rng rng(0);
    Leaf<G> leaf;
    walker.begin(leaf, 0, rng);
    const Seat seat = leaf.mover;
    walker.step(leaf, report.move);
    for (bool own_turn = true; std::ssize(report.line) < report.own_moves + MostRepliesShown;) {
        leaf.mover = game.actor(leaf.state);
        own_turn &= leaf.mover == seat;
        if (leaf.mover < 0 || (HiddenGame<G> && !own_turn)) return;
        walker.describe(leaf);
        std::optional<Move> move =
            leaf.moves.size() == 1 ? leaf.moves[0] : most_visited(trees, leaf.key);
        if (!move && !own_turn) return;
        report.line.push_back(move ? *move : plausible_move(game, leaf, judge, rng));
        report.own_moves += static_cast<int>(own_turn);
        walker.step(leaf, report.line.back());
    }
}

}  // namespace nomads
