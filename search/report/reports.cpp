#include "search/report/reports.h"

#include <map>

namespace nomads {

Line own_turn(const MoveReport& report) {
    Line turn = {report.move};
    turn.insert(turn.end(), report.line.begin(), report.line.begin() + report.own_moves);
    return turn;
}

std::vector<MoveReport> reports_of(const Root& root, std::span<const OptionFigures> options,
                                   std::span<const int> order, const Tally& fallback) {
    Tally overall;
    for (const OptionFigures& option : options)
        if (!option.proof) overall += option.tally;
    if (overall.weight == 0) overall = fallback;
    std::vector<MoveReport> reports;
    for (const int i : order) {
        const Tally& tally = options[i].tally.weight > 0 ? options[i].tally : overall;
        reports.push_back({.move = root.line(i).front(),
                           .visits = options[i].visits,
                           .value = static_cast<float>(tally.wins / tally.weight),
                           .lead = static_cast<float>(tally.leads / tally.weight),
                           .proven = options[i].proof.has_value(),
                           .searched = options[i].searched});
    }
    return reports;
}

void share_figures(std::span<MoveReport> moves, std::span<const Key> turn_ends) {
    std::map<Key, const MoveReport*> best_known;
    for (std::size_t i = 0; i < moves.size(); ++i) {
        const MoveReport*& known = best_known[turn_ends[i]];
        if (known == nullptr || (moves[i].proven && !known->proven)) known = &moves[i];
    }
    for (std::size_t i = 0; i < moves.size(); ++i)
        if (!moves[i].proven) {
            moves[i].value = best_known[turn_ends[i]]->value;
            moves[i].lead = best_known[turn_ends[i]]->lead;
        }
}

void apply_turns(std::vector<MoveReport>& moves, std::span<const MoveReport> turns, int listed) {
    for (int i = static_cast<int>(turns.size()) - 1; i >= 0; --i) {
        const auto move = std::ranges::find(moves, turns[i].move, &MoveReport::move);
        move->visits += turns[i].visits;
        if (i >= listed || !turns[i].searched) continue;
        // An exact turn need not be the best that begins with its first move.
        if (!move->proven) {
            move->value = turns[i].value;
            move->lead = turns[i].lead;
            move->line = turns[i].line;
            move->own_moves = turns[i].own_moves;
            move->proven = turns[i].proven && turns[i].own_moves == 0;
            move->searched = true;
        }
        std::rotate(moves.begin(), move, move + 1);
    }
}

}  // namespace nomads
