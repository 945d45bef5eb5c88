// A game's states and views behind the type-erased interface.
#pragma once

#include "any_game.h"

namespace nomads::erased {

template <Game G>
using Shared = std::shared_ptr<const G>;

template <class Wanted, Game G, class Score>
std::vector<Wanted> by_seat(const G& game, const PerSeat<Score>& scores) {
    return {scores.begin(), scores.begin() + game.players()};
}

template <Game G>
void require_among(const G& game, Move move, const std::vector<Move>& moves) {
    constexpr std::size_t MostListed = 40;
    if (std::ranges::binary_search(moves, move, std::less{})) return;
    require(move.id < game.num_ids(), "there is no move ", move.id);
    require(!moves.empty(), in_quotes(game.name(move)), ": the game is over");
    Names names;
    for (std::size_t i = 0; i < std::min(moves.size(), MostListed); ++i)
        names.push_back(game.name(moves[i]));
    if (moves.size() > MostListed)
        names.push_back(concat("and ", moves.size() - MostListed, " more"));
    fail(in_quotes(game.name(move)), " is not legal. Legal here: ", joined(names));
}

template <class T>
std::string bytes_of(const T& value) {
    if constexpr (Handle<T>)
        return bytes_of(hash_of(value));
    else
        return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Run-time rules may throw midway, so they work on a copy.
template <class T>
void change(T& value, auto how) {
    if constexpr (Handle<T>) {
        T changed = value;
        how(changed);
        value = std::move(changed);
    } else {
        how(value);
    }
}

template <Game G>
class View;

template <Game G>
class State final : public AnyState {
  public:
    State(Shared<G> of, const typename G::State& state) : game(std::move(of)), value(state) {}

    std::unique_ptr<AnyState> copy() const override { return std::make_unique<State>(*this); }
    Seat actor() const override { return game->actor(value); }
    std::vector<int> scores() const override {
        return by_seat<int>(*game, scores_of(*game, value));
    }
    std::vector<double> exact_scores() const override {
        return by_seat<double>(*game, nomads::exact_scores(*game, value));
    }
    std::any boxed() const override { return value; }
    Table table() const override { return game->table(value); }
    std::string bytes() const override { return bytes_of(value); }
    Key key() const override { return hash_of(value); }

    std::vector<Move> next_moves() const override {
        MoveList<G> moves;
        nomads::next_moves(*game, value, moves);
        return {moves.begin(), moves.end()};
    }

    std::vector<Odds> chances() const override {
        OddsList<G> outcomes;
        if constexpr (HasChance<G>)
            if (actor() == Chance) game->chances(value, outcomes);
        return {outcomes.begin(), outcomes.end()};
    }

    void play(Move move) override {
        require_among(*game, move, next_moves());
        change(value, [&](auto& state) { game->play(state, move); });
    }

    // The position goes into the seed, so that one seed used all game still gives a fair game.
    std::vector<Move> deal(Word seed) override {
        std::vector<Move> dealt;
        change(value, [&](auto& state) {
            while (game->actor(state) == Chance) {
                Rng rng(mix(seed, hash_of(state)));
                game->play(state, dealt.emplace_back(game->sample_move(state, rng)));
            }
        });
        return dealt;
    }

    Move observed(Move move, Seat seat) const override {
        require_among(*game, move, next_moves());
        return nomads::observed(*game, value, move, checked(seat));
    }

    std::unique_ptr<AnyView> view(Seat seat) const override {
        return std::make_unique<View<G>>(game, view_of(*game, value, checked(seat)));
    }

    void play_out(std::span<std::int32_t> scores, Playouts policy, Word seed,
                  Monitor& monitor) const override {
        fill(scores, policy, seed, monitor);
    }
    void play_out(std::span<double> scores, Playouts policy, Word seed,
                  Monitor& monitor) const override {
        fill(scores, policy, seed, monitor);
    }

    Shared<G> game;
    typename G::State value;

  private:
    template <class Score>
    void fill(std::span<Score> scores, Playouts policy, Word seed, Monitor& monitor) const {
        Rng rng(seed);
        const int players = game->players();
        for (int row = 1; std::ssize(scores) >= players; ++row, scores = scores.subspan(players)) {
            if (row % 64 == 0) monitor.check();
            typename G::State end = value;
            policy == Playouts::Guided ? guided_playout(*game, end, rng)
                                       : random_playout(*game, end, rng);
            for (Seat seat = 0; seat < players; ++seat)
                scores[seat] = static_cast<Score>(exact_score(*game, end, seat));
        }
    }

    Seat checked(Seat seat) const {
        require(seat >= 0 && seat < game->players(), "there is no seat ", seat, ": seats are 0 to ",
                game->players() - 1);
        return seat;
    }
};

template <Game G>
class View final : public AnyView {
  public:
    View(Shared<G> of, const ViewOf<G>& view) : game(std::move(of)), value(view) {}

    std::unique_ptr<AnyView> copy() const override { return std::make_unique<View>(*this); }
    Seat seat() const override { return seat_of(value); }
    Seat actor() const override { return game->actor(any_world(*game, value)); }
    std::vector<int> scores() const override {
        return by_seat<int>(*game, scores_of(*game, any_world(*game, value)));
    }
    std::vector<double> exact_scores() const override {
        return by_seat<double>(*game, nomads::exact_scores(*game, any_world(*game, value)));
    }
    Table table() const override { return view_table(*game, value); }
    std::string bytes() const override { return bytes_of(value); }
    Key key() const override { return hash_of(value); }

    std::vector<Move> next_moves() const override {
        MoveList<G> moves;
        if (actor() != Over) observable_moves(*game, value, moves);
        return {moves.begin(), moves.end()};
    }

    void play(Move move) override {
        require_among(*game, move, next_moves());
        change(value, [&](auto& view) { follow(*game, view, move); });
    }

    std::vector<Word> features() const override {
        std::vector<Word> words(game->feature_words());
        features_of(*game, any_world(*game, value), seat(), words);
        return words;
    }

    std::unique_ptr<AnyState> sample(Word seed) const override {
        Rng rng(seed);
        return std::make_unique<State<G>>(game, sample_world(*game, value, rng));
    }

    Shared<G> game;
    ViewOf<G> value;
};

// The value inside a State or a View, which must belong to this game or an equal one.
template <class Erased, Game G>
const auto& unwrap(const G& game, const AnyPosition& position) {
    const auto* erased = dynamic_cast<const Erased*>(&position);
    require(erased != nullptr && (erased->game.get() == &game ||
                                  (about_of(*erased->game).name == about_of(game).name &&
                                   erased->game->num_ids() == game.num_ids() &&
                                   erased->game->players() == game.players() &&
                                   erased->game->options() == game.options())),
            "the position belongs to another game");
    return erased->value;
}

template <Game G>
std::vector<typename G::State> unwrap_starts(const G& game, States starts) {
    std::vector<typename G::State> states;
    for (const AnyState* start : starts) {
        require(start != nullptr && start->actor() != Over, "a start is a game that is not over");
        states.push_back(unwrap<State<G>>(game, *start));
    }
    return states;
}

}  // namespace nomads::erased
