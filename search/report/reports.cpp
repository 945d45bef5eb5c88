#include "reports.h"

#include <map>
#include <set>

namespace nomads {

Line own_turn(const MoveReport& report) {
    Line turn = {report.move};
    turn.insert(turn.end(), report.line.begin(), report.line.begin() + report.own_moves);
    return turn;
}

Findings findings_of(const Root& root, std::span<const OptionFigures> options,
                     std::span<const int> order, const Tally& fallback) {
    Tally overall;
    for (const OptionFigures& option : options)
        if (!option.proof) overall += option.tally;
    if (overall.weight == 0) overall = fallback;
    Findings reports;
    for (const int i : order) {
        const Tally& tally = options[i].tally.weight > 0 ? options[i].tally : overall;
        reports.push_back({{.move = root.line(i).front(),
                            .visits = options[i].visits,
                            .value = static_cast<float>(tally.wins / tally.weight),
                            .lead = static_cast<float>(tally.leads / tally.weight),
                            .proven = options[i].proof.has_value(),
                            .searched = options[i].searched}});
    }
    return reports;
}

void set_policy(Findings& moves, std::span<const float> shares, std::span<const int> order) {
    float total = 0;
    for (std::size_t i = 0; i < moves.size(); ++i)
        total += moves[i].policy = moves[0].proven || moves[i].proven ? 0 : shares[order[i]];
    if (total == 0)
        moves[0].policy = 1;
    else if (std::ranges::any_of(moves, &Finding::proven))
        for (Finding& move : moves) move.policy /= total;
}

void share_figures(Findings& moves) {
    std::map<Key, const Finding*> best_known;
    for (const Finding& move : moves) {
        const Finding*& known = best_known[move.turn_end];
        if (known == nullptr || (move.proven && !known->proven)) known = &move;
    }
    for (Finding& move : moves)
        if (!move.proven) {
            move.value = best_known[move.turn_end]->value;
            move.lead = best_known[move.turn_end]->lead;
        }
}

namespace {

void take_proofs(const Findings& moves, Findings& turns) {
    for (const Finding& move : moves) {
        const auto turn = std::ranges::find(turns, move.turn_end, &Finding::turn_end);
        if (!move.proven || turn == turns.end() || turn->proven) continue;
        Finding exact = move;
        exact.visits = turn->visits;
        turns.erase(turn);
        const auto is_no_better = [&](const Finding& other) {
            return std::pair(other.value, other.lead) <= std::pair(exact.value, exact.lead);
        };
        turns.insert(std::ranges::find_if(turns, is_no_better), exact);
    }
}

}  // namespace

void reconcile(Findings& moves, Findings& turns, int listed) {
    take_proofs(moves, turns);
    listed = std::min(listed, static_cast<int>(turns.size()));
    const auto rank_of = [&](const Finding& move) {
        const auto rank =
            std::ranges::find(turns, move.turn_end, &Finding::turn_end) - turns.begin();
        return std::min(static_cast<int>(rank), listed);
    };
    for (Finding& move : moves) {
        // The best turn that begins with the move, or that is its own turn in another order.
        const auto turn = std::ranges::find_if(turns, [&](const Finding& each) {
            return each.move == move.move || each.turn_end == move.turn_end;
        });
        const bool heeded = turn != turns.end() && (rank_of(*turn) < listed || !move.searched);
        if (heeded && turn->move == move.move && !move.proven) {
            move.line = turn->line;
            move.own_moves = turn->own_moves;
            move.turn_end = turn->turn_end;
        }
        if (heeded && turn->searched && !move.proven) {
            move.value = turn->value;
            move.lead = turn->lead;
            // An exact turn need not be the best that begins with its first move.
            move.proven = turn->proven && turn->own_moves == 0 && turn->move == move.move;
        }
        for (const Finding& each : turns) move.visits += each.move == move.move ? each.visits : 0;
        move.searched |= move.proven || move.visits > 0;
    }
    std::ranges::stable_sort(moves, {}, [&](const Finding& move) {
        const int rank = rank_of(move);
        return std::pair(rank, rank < listed && turns[rank].move != move.move);
    });
}

void keep_different(Findings& turns, int most) {
    std::set<Key> ends;
    std::erase_if(turns, [&](const Finding& turn) {
        return std::ssize(ends) == most || !ends.insert(turn.turn_end).second;
    });
}

}  // namespace nomads
