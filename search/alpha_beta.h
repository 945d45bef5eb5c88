// Solves a game of two seats with no chance and nothing hidden, by MTD(f) (Plaat, Schaeffer, Pijls
// and de Bruin, 1996). It can be stopped at any time, and its table keeps what it had finished.
#pragma once

#include <functional>
#include <numeric>

#include "graph/graph.h"
#include "graph/path.h"
#include "graph/proof.h"

namespace nomads {

// A value is seat 0's final lead in units of Point, one unit nearer to 0 for each move on the way.
template <Game G>
class AlphaBeta {
    using State = typename G::State;

  public:
    static constexpr int Point = 512;
    static constexpr int MaxPlies = 120;

    // The values from `lower` up to, but not including, `upper`.
    struct Range {
        int lower;
        int upper;
    };

    struct BestPlay {
        std::vector<Played> choices;  // without the forced moves
        PerSeat<int> scores;
        int plies;
    };

    AlphaBeta(const G& game, Graph& graph) : game_(game), graph_(graph) {}

    void start() {
        positions_ = 0;
        hopeless_ = game_.players() != 2;
        history_.clear();
    }

    // Lets it look at positions until it has seen so many in all, or until `late` says to stop.
    void allow(std::int64_t positions, const std::function<bool()>& late) {
        limit_ = positions;
        late_ = &late;
        stopped_ = false;
        history_.resize(game_.num_moves());
        take_stock();
    }

    std::int64_t positions() const { return positions_; }

    // Once it is stopped, its answers mean nothing. It is hopeless if it has met a draw of chance.
    bool stopped() const { return stopped_ || hopeless_; }
    bool hopeless() const { return hopeless_; }

    bool at_least(const State& state, int target) { return probe(state, target, 0) >= target; }

    static int lead_of(int value) { return (value + (value > 0 ? Point : -Point) / 2) / Point; }

    // The values of a win by this lead, for either seat, in no more than so many moves.
    static Range within(int lead, int plies) {
        const int at_once = lead * Point;
        const int latest = at_once - sign(lead) * std::min(plies, Point / 2 - 1);
        return {std::min(at_once, latest), std::max(at_once, latest) + 1};
    }

    // The values that have the position's exact lead.
    Range solve_lead(const State& state, int guess) {
        int lower = -max_lead_of(game_);
        int upper = max_lead_of(game_);
        while (lower < upper && !stopped()) {
            const int wanted = std::clamp(guess, lower + 1, upper);
            guess = lead_of(probe(state, wanted * Point - Point / 2, 0));
            (guess >= wanted ? lower : upper) = guess;
        }
        return {lower * Point - Point / 2, lower * Point + Point / 2};
    }

    // Narrows a range to the one value, which tells how soon the game is won.
    Range solve_plies(const State& state, Range range) {
        while (range.lower + 1 < range.upper && !stopped()) {
            const int target = std::midpoint(range.lower, range.upper);
            if (const int bound = probe(state, target, 0); bound >= target)
                range.lower = bound;
            else
                range.upper = bound + 1;
        }
        return range;
    }

    // Play by both seats that keeps the value within its range.
    BestPlay best_play(State state, Range range) {
        BestPlay play = {};
        for (Seat mover = game_.actor(state); mover >= 0 && !stopped();
             mover = game_.actor(state)) {
            range = {one_ply_on(range.lower), one_ply_on(range.upper)};
            MoveList<G> moves;
            game_.legal_moves(state, moves);
            order(moves, mover, table_->find(hash_of(state)));
            const Move move = *std::find_if(moves.begin(), moves.end() - 1, [&](Move tried) {
                const State next = after(state, tried);
                return mover == 0 ? at_least(next, range.lower) : !at_least(next, range.upper);
            });
            if (moves.size() > 1) play.choices.push_back({mover, move});
            game_.play(state, move);
            ++play.plies;
        }
        play.scores = scores_to_prove(game_, state);
        hopeless_ |= !stopped() && (game_.actor(state) != Over || !fits_a_proof(play.scores));
        return play;
    }

  private:
    static int sign(int value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }
    static int one_ply_on(int value) { return value + sign(value); }
    static int one_ply_back(int value) { return value - sign(value); }

    State after(State state, Move move) const {
        game_.play(state, move);
        return state;
    }

    void take_stock() {
        table_ = &graph_.bounds(positions_ / 2 + 1024);
        hopeless_ |= table_->empty();
        stopped_ |= positions_ >= limit_ || (*late_)();
    }

    // Returns a lower bound that reaches the target, or an upper bound that does not.
    int probe(const State& state, int target, int plies) {
        const int most = max_lead_of(game_) * Point - 1;
        if (++positions_ % 256 == 0) take_stock();
        const Seat mover = game_.actor(state);
        if (mover == Over) {
            const PerSeat<int> scores = scores_to_prove(game_, state);
            hopeless_ |= !fits_a_proof(scores);
            return hopeless_ ? 0 : (scores[0] - scores[1]) * Point;
        }
        hopeless_ |= mover == Chance || plies > MaxPlies;
        if (stopped()) return 0;
        if (target > most || target <= -most) return sign(target) * most;

        Bounds known = table_->find(hash_of(state));
        if (known.lower >= target) return static_cast<int>(known.lower);
        if (known.upper < target) return static_cast<int>(known.upper);

        const std::int64_t began = positions_;
        MoveList<G> moves;
        game_.legal_moves(state, moves);
        order(moves, mover, known);
        int best = mover == 0 ? -Bounds::Infinite : Bounds::Infinite;
        for (const Move move : moves) {
            const int value =
                one_ply_back(probe(after(state, move), one_ply_on(target), plies + 1));
            if (stopped()) return 0;
            best = mover == 0 ? std::max(best, value) : std::min(best, value);
            if ((best >= target) != (mover == 0)) continue;
            known.move = move.id;
            break;
        }

        if (best >= target)
            known.lower = best;
        else
            known.upper = best;
        const int effort = std::bit_width(static_cast<std::uint64_t>(positions_ - began));
        known.effort = std::max<int>(known.effort, std::min((effort + 1) / 2, 15));
        if ((best >= target) == (mover == 0) && moves.size() > 1) {
            for (const Move move : moves) {
                if (move.id == known.move) break;
                history_[move.id][mover] -= effort;
            }
            history_[known.move][mover] += effort;
        }
        table_->store(known);
        return best;
    }

    // First the move that last refuted this position, then those that have refuted others.
    void order(MoveList<G>& moves, Seat mover, const Bounds& known) const {
        std::ranges::sort(moves, std::greater{}, [&](Move move) {
            return std::tuple(move.id == known.move, history_[move.id][mover], move.id);
        });
    }

    const G& game_;
    Graph& graph_;
    BoundsTable* table_ = nullptr;
    std::vector<std::array<std::int64_t, 2>> history_;  // by move and seat
    const std::function<bool()>* late_ = nullptr;
    std::int64_t positions_ = 0;
    std::int64_t limit_ = 0;
    bool stopped_ = false;
    bool hopeless_ = false;
};

}  // namespace nomads
