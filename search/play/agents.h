// The native agents.
#pragma once

#include <memory>

#include "../search.h"

namespace nomads {

template <Game G>
class Agent {
  public:
    using State = typename G::State;

    explicit Agent(const G& game) : game_(game) {}
    virtual ~Agent() = default;

    // Begins a game. What the agent does in it depends on this seed, and not on earlier games.
    virtual void reset(Word seed) { reseed(seed); }
    void reseed(Word seed) { rng_ = Rng(seed); }

    // The view's seat is to move.
    virtual Move choose(const ViewOf<G>& view, Monitor& monitor) = 0;

    // How a referee asks. Only the oracle looks at more than the mover's view.
    virtual Move choose_at(const State& state, Monitor& monitor) {
        return choose(view_of(game_, state, game_.actor(state)), monitor);
    }

    // Every step of the game, as this agent's seat saw it, if `observes` is set.
    virtual void observe(Move /*move*/) {}

    // Null unless it searches.
    virtual Search<G>* search() { return nullptr; }

    bool observes = false;
    bool timed = true;             // off where reading the clock would take longer than the move
    std::int64_t simulations = 0;  // over all its moves

  protected:
    const G& game_;
    Rng rng_{0};
};

template <Game G>
class RandomAgent final : public Agent<G> {
  public:
    explicit RandomAgent(const G& game) : Agent<G>(game) { this->timed = false; }

    Move choose(const ViewOf<G>& view, Monitor& monitor) override {
        return choose_at(any_world(this->game_, view), monitor);
    }
    Move choose_at(const typename G::State& state, Monitor& /*monitor*/) override {
        return this->game_.sample_move(state, this->rng_);
    }
};

// The best own score after one move, with ties broken at random.
template <Game G>
class GreedyAgent final : public Agent<G> {
  public:
    using Agent<G>::Agent;

    Move choose(const ViewOf<G>& view, Monitor& /*monitor*/) override {
        const G& game = this->game_;
        const typename G::State world = sample_world(game, view, this->rng_);
        MoveList<G> moves;
        game.legal_moves(world, moves);
        this->rng_.shuffle(std::span<Move>(moves));
        return best_move(moves, [&](Move move) {
            typename G::State next = world;
            game.play(next, move);
            return exact_score(game, next, seat_of(view));
        });
    }
};

template <Game G>
class SearchAgent final : public Agent<G> {
  public:
    SearchAgent(const G& game, const Settings& settings, const Network* network)
        : Agent<G>(game),
          search_(game, settings, network),
          cheats_(settings.hidden == Hidden::Oracle) {}

    void reset(Word seed) override {
        Agent<G>::reset(seed);
        search_.forget();
    }

    Move choose(const ViewOf<G>& view, Monitor& monitor) override {
        return decide(view, nullptr, monitor);
    }

    Move choose_at(const typename G::State& state, Monitor& monitor) override {
        const G& game = this->game_;
        return decide(view_of(game, state, game.actor(state)), cheats_ ? &state : nullptr, monitor);
    }

    Search<G>* search() override { return &search_; }

  private:
    Move decide(const ViewOf<G>& view, const typename G::State* truth, Monitor& monitor) {
        MoveList<G> moves;
        this->game_.legal_moves(any_world(this->game_, view), moves);
        if (moves.size() == 1) return moves[0];
        search_.start(view, this->rng_.next(), truth);
        search_.run(monitor);
        this->simulations += search_.simulations();
        return search_.best();
    }

    Search<G> search_;
    bool cheats_;
};

// The game and the network must outlive the agent.
template <Game G>
std::unique_ptr<Agent<G>> make_agent(const G& game, const Settings& settings,
                                     const Network* network = nullptr) {
    if (settings.kind == Kind::Random) return std::make_unique<RandomAgent<G>>(game);
    if (settings.kind == Kind::Greedy) return std::make_unique<GreedyAgent<G>>(game);
    require(settings.kind != Kind::Evaluator, "a search with an evaluator is not a native agent");
    return std::make_unique<SearchAgent<G>>(game, settings, network);
}

}  // namespace nomads
