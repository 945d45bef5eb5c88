// Asks a network about positions of a game. It shows the network views alone, and keeps each seat's
// last first-layer sums, since the next position is usually a few features away.
#pragma once

#include "../../core/best.h"
#include "../../core/error.h"
#include "../../core/view.h"
#include "network.h"

namespace nomads {

template <Game G>
class NetworkEvaluator {
    using State = typename G::State;

  public:
    NetworkEvaluator(const G& game, const Network& network) : game_(game), network_(network) {
        require(network.players() == game.players() &&
                    std::ssize(network.baseline()) == game.feature_words() &&
                    (network.factors() == 0 || network.factors() == factor_count(game)),
                "the network does not fit ", about_of(game).name, " with ", game.players(),
                " players");
        reset();
    }

    const Network& network() const { return network_; }

    // Needed when the weights change.
    void reset() {
        for (Seat seat = 0; seat < game_.players(); ++seat) network_.reset(sums_[seat]);
    }

    // What `viewer` makes of a position, with seats counted from 0 as everywhere else.
    Outcome operator()(const State& state, Seat viewer) {
        if (game_.actor(state) == Over) return outcome_of(game_, state);
        Features features;
        features_of(game_, state, viewer, std::span(features).first(game_.feature_words()));
        network_.update(sums_[viewer], features, sums_[viewer]);
        const Outcome seen = network_.predict(sums_[viewer], leads_from(state, viewer));
        return rotated(seen, game_.players() - viewer);
    }

    Outcome after(State state, Move move, Seat viewer) {
        game_.play(state, move);
        return (*this)(state, viewer);
    }

    PerSeat<float> leads_from(const State& state, Seat viewer) const {
        return rotated(outcome_of(game_, state), viewer).lead;
    }

    // With the seat `first` moved to the front.
    Outcome rotated(const Outcome& outcome, Seat first) const {
        Outcome turned;
        for (Seat seat = 0, from = first; seat < game_.players(); ++seat, ++from) {
            from = from >= game_.players() ? 0 : from;
            turned.win[seat] = outcome.win[from];
            turned.lead[seat] = outcome.lead[from];
        }
        return turned;
    }

  private:
    const G& game_;
    const Network& network_;
    PerSeat<Network::Sums> sums_;
};

}  // namespace nomads
