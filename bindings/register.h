// register_game<G>() gives a game search, matches, training and Python. It instantiates every
// template for that game, so call it in one source file of its own.
#pragma once

#include "../core/conformance.h"
#include "erased_jobs.h"

namespace nomads {
namespace erased {

template <Game G>
GameFacts game_facts(const G& game) {
    GameFacts facts = {about_of(game),
                       hides(game),
                       has_chance(game),
                       game.players(),
                       game.num_moves(),
                       game.num_ids(),
                       G::MaxMoves,
                       game.feature_words(),
                       factor_count(game),
                       0,
                       game.options(),
                       {},
                       {},
                       RunTimeGame<G>};
    if constexpr (requires { game.fingerprint(); }) facts.fingerprint = game.fingerprint();
    if constexpr (requires { game.components(); }) facts.components = game.components();
    if constexpr (requires { game.warnings(); }) facts.warnings = game.warnings();
    return facts;
}

template <Game G>
class WholeGame final : public AnyGame {
  public:
    explicit WholeGame(Shared<G> game) : game_(std::move(game)), facts_(game_facts(*game_)) {}

    const GameFacts& facts() const override { return facts_; }

    std::string name(Move move) const override {
        require(move.id < game_->num_ids(), "there is no move ", move.id);
        return game_->name(move);
    }

    Move parse(std::string_view text) const override {
        const Names words = words_of(text);
        require(!words.empty(), "a move cannot be empty");
        return game_->parse(words);
    }

    std::unique_ptr<AnyState> start() const override {
        return std::make_unique<State<G>>(game_, game_->start());
    }
    std::unique_ptr<AnyState> state_from(const Table& table) const override {
        return std::make_unique<State<G>>(game_, game_->state_from(table));
    }
    std::unique_ptr<AnyView> view_from(const Table& table) const override {
        return std::make_unique<View<G>>(game_, nomads::view_from(*game_, table));
    }

    std::unique_ptr<AnyAgent> agent(const Entrant& entrant) const override {
        return std::make_unique<Agent<G>>(game_, entrant);
    }
    std::unique_ptr<AnySearch> search(const Entrant& entrant) const override {
        return std::make_unique<Search<G>>(game_, entrant);
    }

    std::unique_ptr<AnyBatch> batch(const Settings& settings, Views views,
                                    std::span<const Word> seeds, int leaves) const override {
        require(settings.kind == Kind::Evaluator && leaves >= 1,
                "these settings take no evaluator");
        require_seeded(views, seeds);
        std::vector<ViewOf<G>> values;
        for (const AnyView* view : views) values.push_back(unwrap<View<G>>(*game_, *view));
        return std::make_unique<Batch<G>>(game_, settings, values, seeds, leaves);
    }

    std::unique_ptr<AnyMatch> match(const Lineup& lineup, Word seed, int threads) const override {
        require_threads(threads);
        return std::make_unique<Match<G>>(game_, lineup, seed, threads);
    }
    std::unique_ptr<AnyEnv> env(const EnvSettings& settings,
                                std::shared_ptr<const Network> network) const override {
        require_threads(settings.threads);
        require(settings.size >= 1, "an environment holds at least one game");
        require(!settings.seat || (*settings.seat >= 0 && *settings.seat < game_->players()),
                "there is no such seat");
        return std::make_unique<Env<G>>(game_, settings, std::move(network));
    }
    std::vector<Outcome> evaluate(const Network& network, Views views) const override {
        NetworkEvaluator<G> evaluator(*game_, network);
        std::vector<Outcome> outcomes;
        for (const AnyView* erased : views) {
            const ViewOf<G>& view = unwrap<View<G>>(*game_, *erased);
            outcomes.push_back(evaluator(any_world(*game_, view), seat_of(view)));
        }
        return outcomes;
    }
    Network fresh_network(int width, Word seed) const override {
        return nomads::fresh_network(*game_, width, seed);
    }
    std::unique_ptr<AnyTrainer> trainer(const Network& start, const Recipe& recipe,
                                        int threads) const override {
        require_threads(threads);
        require(recipe.pool >= 1, "a pool holds at least one position");
        return std::make_unique<Trainer<G>>(game_, start, recipe, threads_for<G>(threads));
    }

    Work run_playouts(const AnyState& from, int count, bool stepwise, Word seed) const override {
        const typename G::State& origin = unwrap<State<G>>(*game_, from);
        Rng rng(seed);
        Work work;
        for (; work.count < count; ++work.count) {
            typename G::State state = origin;
            work.steps += stepwise ? stepwise_playout(*game_, state, rng)
                                   : random_playout(*game_, state, rng);
        }
        return work;
    }

    Work run_evaluations(const AnyState& from, const Network& network, int games,
                         Word seed) const override {
        const G& game = *game_;
        NetworkEvaluator<G> evaluator(game, network);
        Rng rng(seed);
        Work work;
        for (int i = 0; i < games; ++i)
            for (auto state = unwrap<State<G>>(game, from); game.actor(state) != Over;
                 ++work.steps) {
                MoveList<G> moves;
                if (game.actor(state) != Chance) game.legal_moves(state, moves);
                for (const Move move : moves) evaluator.after(state, move, game.actor(state));
                work.count += moves.size();
                game.play(state, game.sample_move(state, rng));
            }
        return work;
    }

    void check_conformance(int games, Word seed) const override {
        nomads::check_conformance(*game_, games, seed);
    }

    void check_invariants(int games, Word seed) const override {
        Conformance<G> conformance(*game_, seed);
        for (int i = 0; i < games; ++i) conformance.check_game(0);
    }

  private:
    Shared<G> game_;
    GameFacts facts_;
};

}  // namespace erased

template <Game G>
bool register_game() {
    add_game(InterfaceVersion, G::Info, [](int players, const Table& options) {
        return std::make_shared<erased::WholeGame<G>>(std::make_shared<G>(players, options));
    });
    return true;
}

}  // namespace nomads
