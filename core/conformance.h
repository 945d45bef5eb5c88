// The checks that every game must pass. They need no test framework, so that a game from outside
// the tree can run them too: check_conformance(game) throws an Error that names the first fault.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "playout.h"
#include "playout_check.h"
#include "view.h"

namespace nomads {

template <Game G>
class Conformance {
    using State = typename G::State;

  public:
    Conformance(const G& game, Word seed) : game_(game), rng_(seed) {}

    void check_declarations() const {
        for (int id = 0; id < game_.num_ids(); ++id) {
            const std::string name = game_.name(Move(id));
            require(game_.parse(words_of(name)) == Move(id), name, " does not parse to its id");
        }
        if constexpr (CompiledGame<G>)
            require(G(game_.players(), game_.options()).options() == game_.options(),
                    "options() does not rebuild the game");
        require(game_.feature_words() <= MaxFeatureWords, "there are too many feature words");
        if constexpr (HasFactors<G>) {
            require(game_.num_factors() <= MaxFactors, "there are too many factors");
            for (int id = 0; id < game_.num_moves(); ++id)
                for (const int factor : game_.factors(Move(id)).value_or(Factors{}))
                    require(factor >= 0 && factor < game_.num_factors(), game_.name(Move(id)),
                            " has a factor out of range");
        }
    }

    // Plays one random game. The slow checks run on a share `thoroughness` of its steps.
    void check_game(float thoroughness) {
        State state = game_.start();
        std::vector<Move> history;
        try {
            for (; game_.actor(state) != Over; game_.play(state, history.back())) {
                require(std::ssize(history) < LongestGame, "the game does not end");
                game_.check(state);
                const Move move = game_.sample_move(state, rng_);
                check_moves(state, move);
                // A run-time game's table is its history, so late checks are slow.
                const bool affordable = CompiledGame<G> || history.size() < 200;
                if (affordable && rng_.uniform() < thoroughness) check_thoroughly(state, move);
                history.push_back(move);
            }
            game_.check(state);
            if (thoroughness > 0) check_tables(state);
        } catch (const Error& error) {
            Names moves;
            for (const Move move : history) moves.push_back(game_.name(move));
            fail(about_of(game_).name, ": ", error.what(), ", after: ", joined(moves));
        }
    }

    // A game's own playouts must be play by the plain rules in distribution, wherever they start.
    // This plays so many of each kind from each of a hundred positions.
    void check_playouts(int playouts) {
        for (int guided = 0; guided <= int{HasGuidedPlayout}; ++guided) {
            PlayoutCheck<G> check(game_, rng_, guided == 1);
            for (int i = 0; i < PlayoutStarts; ++i)
                check.compare_from(random_position(/*guided=*/i % 2 == 1), playouts, Sigmas);
            check.check_together(PooledSigmas);
        }
    }

    void check_playouts_from(const State& from, int playouts, double sigmas = Sigmas) {
        for (int guided = 0; guided <= int{HasGuidedPlayout}; ++guided)
            PlayoutCheck<G>(game_, rng_, guided == 1).compare_from(from, playouts, sigmas);
    }

  private:
    static constexpr bool HasGuidedPlayout = requires(const G game, State state, Rng rng) {
        game.guided_playout(state, rng);
    };
    static constexpr int LongestGame = 100'000;
    static constexpr int PlayoutStarts = 100;
    static constexpr double Sigmas = 6;
    static constexpr double PooledSigmas = 5;  // fewer tests, so fewer chances of a false alarm

    // Any step of one game, each as likely. Guided games reach positions that random ones do not.
    State random_position(bool guided) {
        State state = game_.start();
        State chosen = state;
        for (int seen = 1; game_.actor(state) != Over; ++seen) {
            if (rng_.below(seen) == 0) chosen = state;
            const bool guiding = guided && game_.actor(state) != Chance;
            game_.play(state,
                       guiding ? guided_move(game_, state, rng_) : game_.sample_move(state, rng_));
        }
        return chosen;
    }

    void check_moves(const State& state, Move sampled) {
        const Seat actor = game_.actor(state);
        require(actor < game_.players() && (actor >= 0 || HasChance<G>), "there is no such actor");
        MoveList<G> moves;
        next_moves(game_, state, moves);
        require(moves.contains(sampled), "sample_move gave an illegal move");
        const auto unordered = [](Move a, Move b) { return a.id >= b.id; };
        require(std::ranges::adjacent_find(moves, unordered) == moves.end(),
                "the moves are not in ascending order");
        for (const Move end : {moves[0], moves[moves.size() - 1]})
            require(end.id < game_.num_ids() && (end.id < game_.num_moves()) == (actor >= 0),
                    "an id is out of its range");
        if constexpr (requires { game_.guided_move(state, rng_); })
            require(actor == Chance || moves.contains(game_.guided_move(state, rng_)),
                    "guided_move gave an illegal move");
    }

    void check_thoroughly(const State& state, Move move) {
        if (CompiledGame<G>) check_distribution(state);
        check_tables(state);
        for (Seat seat = 0; seat < game_.players(); ++seat) {
            check_following(state, move, seat);
            if constexpr (HiddenGame<G>)
                if (hides(game_)) check_secrecy(state, seat);
        }
    }

    std::map<Move, double> weights_of(const State& state) const {
        std::map<Move, double> weights;
        if (game_.actor(state) != Chance) {
            MoveList<G> moves;
            game_.legal_moves(state, moves);
            for (const Move move : moves) weights[move] = 1;
        } else if constexpr (HasChance<G>) {
            require(game_.deck(state) >= 0 && game_.deck(state) < MaxDecks,
                    "there is no such deck");
            OddsList<G> outcomes;
            game_.chances(state, outcomes);
            for (const Odds& odds : outcomes) {
                require(odds.weight > 0, "an outcome has no weight");
                weights[odds.move] = odds.weight;
            }
        }
        return weights;
    }

    // Pearson's test, made normal by the cube root of Wilson and Hilferty.
    void check_distribution(const State& state) {
        constexpr int DrawsPerWeight = 30;
        const std::map<Move, double> weights = weights_of(state);
        if (weights.size() < 2) return;
        double total = 0;
        for (const auto& [move, weight] : weights) total += weight;
        const double draws = DrawsPerWeight * std::min(total, 1000.0);
        std::map<Move, double> drawn;
        for (int i = 0; i < draws; ++i) ++drawn[game_.sample_move(state, rng_)];
        double chi_squared = 0;
        for (const auto& [move, weight] : weights) {
            const double expected = draws * weight / total;
            chi_squared += std::pow(drawn[move] - expected, 2) / expected;
        }
        require(drawn.size() == weights.size(), "sample_move gave an illegal move");
        const auto freedom = static_cast<double>(weights.size() - 1);
        const double variance = 2 / (9 * freedom);
        require(std::cbrt(chi_squared / freedom) < 1 - variance + Sigmas * std::sqrt(variance),
                "sample_move does not have the stated distribution");
    }

    void check_tables(const State& state) const {
        require(same_bytes(game_.state_from(parse_json(to_json(game_.table(state)))), state),
                "the state does not come back from its table");
        for (Seat seat = 0; seat < game_.players(); ++seat) {
            const ViewOf<G> view = view_of(game_, state, seat);
            require(same_bytes(view_from(game_, view_table(game_, view)), view),
                    "the view does not come back from its table");
        }
    }

    void check_following(const State& state, Move move, Seat seat) const {
        ViewOf<G> view = view_of(game_, state, seat);
        const Move seen = observed(game_, state, move, seat);
        MoveList<G> observable;
        observable_moves(game_, view, observable);
        require(observable.contains(seen), "the view rules out the true move");
        State next = state;
        game_.play(next, move);
        // Such a game may end in a showdown that has no steps.
        if (RunTimeGame<G> && hides(game_) && game_.actor(next) == Over) return;
        follow(game_, view, seen);
        require(same_bytes(view, view_of(game_, next, seat)),
                "following a move gives another view");
    }

    void check_secrecy(const State& state, Seat seat) {
        const auto view = game_.view(state, seat);
        const State world = game_.sample(view, rng_);
        game_.check(world);
        require(same_bytes(game_.view(world, seat), view), "a sample disagrees with its view");
        require(game_.key(world, seat) == game_.key(state, seat), "the key depends on a secret");
        require(game_.actor(world) == game_.actor(state) &&
                    scores_of(game_, world) == scores_of(game_, state),
                "the actor or a score depends on a secret");
        if (game_.actor(state) < 0) return;

        MoveList<G> possible;
        MoveList<G> possible_in_world;
        game_.possible_moves(state, possible);
        game_.possible_moves(world, possible_in_world);
        require(std::ranges::equal(possible, possible_in_world), "possible_moves reads a secret");
        MoveList<G> legal;
        MoveList<G> allowed;
        game_.legal_moves(game_.actor(state) == seat ? state : world, legal);
        for (const Move move : possible)
            if (game_.allows(world, move))
                allowed.push_back(move);
            else if constexpr (HasFactors<G>)
                require(!game_.factors(move), "a move that needs a hidden card has factors");
        require(std::ranges::equal(legal, allowed), "the allowed moves are not the legal ones");
    }

    const G& game_;
    Rng rng_;
};

template <Game G>
void check_conformance(const G& game, int games = 20, Word seed = 1) {
    Conformance<G> conformance(game, seed);
    conformance.check_declarations();
    if constexpr (RunTimeGame<G>) {  // one that never ends is found soonest so
        Rng rng(seed);
        typename G::State state = game.start();
        random_playout(game, state, rng);
    }
    for (int i = 0; i < games; ++i) conformance.check_game(i == 0 ? 1.0F : 0.03F);
    // Moves of a run-time game are sampled by the library, so there is no second way to compare.
    if constexpr (CompiledGame<G>) conformance.check_playouts(30 * games);
}

}  // namespace nomads
