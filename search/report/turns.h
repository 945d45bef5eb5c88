// Finds the whole turns that are worth comparing. For N turns, half of the budget searches freely,
// and gives the policy. A quarter goes evenly to the 2N turns that are found here, and the rest to
// the better N. A turn ends at a chance step, where another seat moves, or where turn() changes.
#pragma once

#include <set>

#include "lines.h"
#include "reports.h"

namespace nomads {

// Up to `wanted` turns that end in different positions: the turn of the best move, and then those
// that stray least from what the graph supports. It is Dijkstra's algorithm, where a move costs the
// logarithm of how many times more speaks for the best of its rivals.
template <Game G>
std::vector<Line> likely_turns(LineReader<G>& reader, const Findings& moves, int wanted) {
    constexpr float LeastShare = 1e-4F;
    std::multimap<float, Line> queue;
    const auto offer = [&](float cost, Line line, Move move, float share) {
        line.push_back(move);
        const float total = cost - std::log(std::clamp(share, LeastShare, 1.0F));
        queue.emplace_hint(queue.lower_bound(total), total, std::move(line));  // before its equals
    };
    const int most_visits = std::ranges::max(moves, {}, &MoveReport::visits).visits;
    for (auto move = moves.rbegin(); move != moves.rend(); ++move)
        offer(0, {}, move->move,
              static_cast<float>(move->visits + 1) / static_cast<float>(most_visits + 1));
    queue.emplace(-1.0F, own_turn(moves[0]));

    std::vector<Line> turns;
    std::set<Key> seen;
    for (int left = 1000 * wanted; left > 0 && !queue.empty() && std::ssize(turns) < wanted;
         --left) {
        const auto next = queue.extract(queue.begin());
        reader.go_to(next.mapped());
        if (!seen.insert(reader.position()).second) continue;
        if (!reader.in_turn()) {
            turns.push_back(next.mapped());
            continue;
        }
        std::map<Move, float> support = reader.support();
        if (support.empty()) support[reader.plausible_move()] = 1;
        float most = 0;
        for (const auto& [move, weight] : support) most = std::max(most, weight);
        for (const Move move : reader.moves())
            offer(next.key(), next.mapped(), move, most > 0 ? support[move] / most : 1);
    }
    return turns;
}

}  // namespace nomads
