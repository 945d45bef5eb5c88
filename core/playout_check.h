// Compares a game's playout with play by its plain rules, closely enough to find a small
// bias. The plain side lists the moves and picks one, so it shares no sampling code with the other.
//
// Playouts come in pairs, one of each kind. Without a bias, each difference within a pair is as
// likely to be negative as positive. So their sum over the root of their sum of squares has tails
// no heavier than a standard normal's (Hoeffding's inequality), however rare the differences are.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "error.h"
#include "playout.h"

namespace nomads {

template <Game G>
class PlayoutCheck {
    using State = typename G::State;

  public:
    PlayoutCheck(const G& game, Rng& rng, bool guided) : game_(game), rng_(rng), guided_(guided) {}

    // Throws if the playouts from this position differ by more than `sigmas`.
    void compare_from(const State& from, int playouts, double sigmas) {
        std::array<Moments, NumMeasures> differences;
        for (int i = 0; i < playouts; ++i) {
            State fast = from;
            State plain = from;
            const Measures of_fast = measures(
                from, fast,
                guided_ ? guided_playout(game_, fast, rng_) : random_playout(game_, fast, rng_));
            const Measures of_plain = measures(from, plain, plain_playout(plain));
            for (int measure = 0; measure < NumMeasures; ++measure)
                differences[measure].add(of_fast[measure] - of_plain[measure]);
        }
        for (int measure = 0; measure < NumMeasures; ++measure) {
            if (differences[measure].squares == 0) continue;
            const double deviation = differences[measure].deviation();
            if (std::abs(deviation) > sigmas) report(measure, "from " + to_json(game_.table(from)));
            deviations_[measure].add(deviation);
        }
    }

    // Throws if the positions so far show a bias together. It may lean the same way in all of them,
    // or each way in some, for which the limit is Laurent and Massart's for a sum of squares.
    void check_together(double sigmas) const {
        for (int measure = 0; measure < NumMeasures; ++measure) {
            const auto [positions, sum, squares] = deviations_[measure];
            if (std::abs(sum) > sigmas * std::sqrt(positions))
                report(measure, sum > 0 ? "which is too high" : "which is too low");
            if (squares > positions + sigmas * std::sqrt(2 * positions) + sigmas * sigmas)
                report(measure, "which is too high from some positions and too low from others");
        }
    }

  private:
    enum Measure { Steps, TotalScore, Spread, MoversScore, SeatScores };
    static constexpr int NumMeasures = SeatScores + MaxSeats;
    using Measures = std::array<int, NumMeasures>;

    struct Moments {
        int count = 0;
        double sum = 0;
        double squares = 0;

        void add(double x) {
            ++count;
            sum += x;
            squares += x * x;
        }
        double deviation() const { return sum / std::sqrt(squares); }
    };

    // A playout need leave only the scores right, so nothing else is read from its end.
    Measures measures(const State& from, const State& end, int steps) const {
        Measures values{steps};
        const Seat mover = game_.actor(from);
        if (mover >= 0) values[MoversScore] = game_.score(end, mover);
        for (Seat seat = 0; seat < game_.players(); ++seat) {
            const int score = values[SeatScores + seat] = game_.score(end, seat);
            values[TotalScore] += score;
            for (Seat other = 0; other < seat; ++other)
                values[Spread] += std::abs(score - values[SeatScores + other]);
        }
        return values;
    }

    [[noreturn]] void report(int measure, std::string_view detail) const {
        constexpr std::array Descriptions = {"the number of steps", "the total score",
                                             "the spread of the scores", "the mover's score"};
        const std::string what = measure < SeatScores
                                     ? Descriptions[measure]
                                     : concat("the score of seat ", measure - SeatScores);
        fail(guided_ ? "guided_" : "", "playout() differs from stepwise play in ", what, ", ",
             detail);
    }

    int plain_playout(State& state) {
        int steps = 0;
        for (Seat actor; (actor = game_.actor(state)) != Over; ++steps)
            game_.play(state, actor == Chance ? listed_outcome(state)
                              : guided_       ? guided_move(game_, state, rng_)
                                              : listed_move(state));
        return steps;
    }

    Move listed_move(const State& state) {
        moves_.clear();
        game_.legal_moves(state, moves_);
        return moves_[rng_.below(moves_.size())];
    }

    Move listed_outcome(const State& state) {
        outcomes_.clear();
        if constexpr (HasChance<G>) game_.chances(state, outcomes_);
        int total = 0;
        for (const Odds& odds : outcomes_) total += odds.weight;
        int pick = rng_.below(total);
        for (const Odds& odds : outcomes_) {
            if (pick < odds.weight) return odds.move;
            pick -= odds.weight;
        }
        fail("a chance step has no outcome");
    }

    const G& game_;
    Rng& rng_;
    bool guided_;
    MoveList<G> moves_;  // members, since the sanitizers pay for each large local
    OddsList<G> outcomes_;
    std::array<Moments, NumMeasures> deviations_;  // one from each position
};

}  // namespace nomads
