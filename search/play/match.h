// Refereeing the games of a match. A game depends on the match's seed and its own number alone.
#pragma once

#include "agents.h"

namespace nomads {

struct MatchTerms {
    int lineups = 1;          // so many take the deals in turn, which makes a round
    bool same_deals = false;  // for all the line-ups of a round
    double time_limit = std::numeric_limits<double>::infinity();  // in seconds, for a move
};

// An agent throws this from any call, to give up the game under way.
struct Forfeit {};

// Finished games, in columns. A "slot" is a place in the line-up, and moves round the table: in
// game number g, slot k has seat (k + g) % players, and the deal is number g / players.
struct GameLog {
    std::vector<std::int64_t> numbers;
    std::vector<std::int32_t> scores;     // [games, players], by slot, as are the next three
    std::vector<std::int32_t> decisions;  // forced moves included
    std::vector<std::int64_t> simulations;
    std::vector<float> seconds;
    std::vector<Key> digests;  // equal for games with equal moves
    std::vector<std::int32_t> lengths;
    std::vector<std::uint16_t> moves;    // of all the games, one after another
    std::vector<std::uint8_t> forfeits;  // [games, players], by slot: 1 or 0
    std::vector<double> exact_scores;    // in place of `scores`, where they may be fractions

    void append(const GameLog& other) {
        const auto extend = [&](auto column) {
            (this->*column)
                .insert((this->*column).end(), (other.*column).begin(), (other.*column).end());
        };
        for_each_column(extend);
    }
    void clear() {
        for_each_column([&](auto column) { (this->*column).clear(); });
    }

  private:
    static void for_each_column(auto act) {
        act(&GameLog::numbers);
        act(&GameLog::scores);
        act(&GameLog::decisions);
        act(&GameLog::simulations);
        act(&GameLog::seconds);
        act(&GameLog::digests);
        act(&GameLog::lengths);
        act(&GameLog::moves);
        act(&GameLog::forfeits);
        act(&GameLog::exact_scores);
    }
};

// Each deck has its own stream, so what one agent does to one deck leaves the others' draws alone.
template <Game G>
class Dealer {
  public:
    Dealer(const G& game, Word seed) : game_(game) {
        for (int deck = 0; deck < MaxDecks; ++deck) streams_[deck] = mix(seed, deck);
    }

    Move draw(const typename G::State& state) {
        int deck = 0;
        if constexpr (HasChance<G>) deck = game_.deck(state);
        Rng rng(streams_[deck]++);  // one seed a draw, however many numbers the draw takes
        return game_.sample_move(state, rng);
    }

  private:
    const G& game_;
    std::array<Word, MaxDecks> streams_;
};

// With no chance to vary the games, a deal is this many random moves.
constexpr int OpeningMoves = 4;

// Who has forfeited the game under way, and in what order.
class Forfeits {
  public:
    bool has(int slot) const { return order_[slot] != 0; }

    // Makes a call to the slot's agent, unless it has forfeited.
    void call(int slot, auto action) try {
        if (!has(slot)) action();
    } catch (const Forfeit&) {
        order_[slot] = ++count_;
    }

    // Puts their scores below all others, and that of the first of them lowest.
    template <class Score>
    void demote(std::span<Score> scores) const {
        Score lowest = std::numeric_limits<Score>::max();
        for (int slot = 0; count_ > 0 && slot < std::ssize(scores); ++slot)
            if (!has(slot)) lowest = std::min(lowest, scores[slot]);
        for (int place = count_; place > 0; --place) {
            Score& score = scores[std::ranges::find(order_, place) - order_.begin()];
            lowest = score = std::min(score, lowest - 1);
        }
    }

  private:
    PerSeat<int> order_{};  // by slot, from 1
    int count_ = 0;
};

// Adds the time that it took to `seconds`.
template <Game G>
Move timed_choice(Agent<G>& agent, const typename G::State& state, double time_limit,
                  Monitor& monitor, float& seconds) {
    const Clock::time_point began = Clock::now();
    const Move move = agent.choose_at(state, monitor);
    const double taken = seconds_since(began);
    seconds += static_cast<float>(taken);
    if (taken >= time_limit) throw Forfeit{};
    return move;
}

// Plays one game into `log`. If an agent throws, the log's moves are the game so far. Rounds take
// any `starts` in turn. A seat that is forfeited plays on at random, so the others can finish.
template <Game G>
void play_game(const G& game, std::span<const std::unique_ptr<Agent<G>>> lineup, Word seed,
               std::span<const typename G::State> starts, const MatchTerms& terms,
               std::int64_t number, Monitor& monitor, GameLog& log) {
    enum Stream : std::uint8_t { Deals, Agents, ForfeitedSeats };
    const int players = game.players();
    const std::int64_t round = number / players / terms.lineups;
    const std::int64_t deal = terms.same_deals ? round : number / players;
    PerSeat<int> slot_at{};
    bool observed_by_any = false;
    Forfeits forfeits;
    log.clear();
    for (int slot = 0; slot < players; ++slot) {
        slot_at[(slot + number) % players] = slot;
        forfeits.call(slot, [&] {
            lineup[slot]->reset(mix(seed, Agents, deal * players + number % players, slot));
        });
        lineup[slot]->simulations = 0;
        observed_by_any |= lineup[slot]->observes;
    }
    log.decisions.assign(players, 0);
    log.seconds.assign(players, 0);

    Dealer<G> dealer(game, mix(seed, Deals, deal));
    typename G::State state = starts.empty() ? game.start() : starts[round % starts.size()];
    const std::size_t opening = has_chance(game) || !starts.empty() ? 0 : OpeningMoves;
    const auto timed_move = [&](int slot) {
        Move move{};
        forfeits.call(slot, [&] {
            move = timed_choice(*lineup[slot], state, terms.time_limit, monitor, log.seconds[slot]);
        });
        if (!forfeits.has(slot)) return move;
        Rng rng(mix(seed, ForfeitedSeats, number, log.moves.size()));
        return game.sample_move(state, rng);
    };
    Key digest = 0;
    for (Seat actor = game.actor(state); actor != Over; actor = game.actor(state)) {
        Move move;
        if (actor == Chance || log.moves.size() < opening) {
            move = dealer.draw(state);
        } else {
            const int slot = slot_at[actor];
            Agent<G>& agent = *lineup[slot];
            move = agent.timed ? timed_move(slot) : agent.choose_at(state, monitor);
            ++log.decisions[slot];
        }
        log.moves.push_back(move.id);
        digest = fold(digest ^ (move.id + GoldenRatio), GoldenRatio);
        for (Seat seat = 0; observed_by_any && seat < players; ++seat)
            forfeits.call(slot_at[seat], [&] {
                lineup[slot_at[seat]]->observe(observed(game, state, move, seat));
            });
        game.play(state, move);
    }

    log.numbers.push_back(number);
    log.digests.push_back(digest);
    log.lengths.push_back(static_cast<std::int32_t>(log.moves.size()));
    auto& scores = std::get<RunTimeGame<G>>(std::tie(log.scores, log.exact_scores));
    for (int slot = 0; slot < players; ++slot) {
        scores.push_back(exact_score(game, state, static_cast<Seat>((slot + number) % players)));
        log.simulations.push_back(lineup[slot]->simulations);
        log.forfeits.push_back(forfeits.has(slot));
    }
    forfeits.demote(std::span(scores));
}

// Plays games on many threads, and hands over the finished ones while others are under way.
template <Game G>
class Match {
  public:
    using MakeAgent = std::function<std::unique_ptr<Agent<G>>(int slot)>;

    Match(const G& game, const MakeAgent& make, Word seed, int threads)
        : game_(game), seed_(seed), workers_(threads_for<G>(threads)) {
        for (WorkerState& own : workers_)
            for (int slot = 0; slot < game.players(); ++slot) own.lineup.push_back(make(slot));
    }

    void play(std::span<const std::int64_t> numbers, Monitor& monitor) {
        // Quick games are taken a few at a time, or the threads would queue for the next number.
        const bool quick =
            std::ranges::none_of(workers_[0].lineup, [](auto& agent) { return agent->timed; });
        const std::int64_t stride = quick && !RunTimeGame<G> ? 32 : 1;
        const std::int64_t games = std::ssize(numbers);
        run_tasks((games + stride - 1) / stride, static_cast<int>(workers_.size()), monitor,
                  [&](std::int64_t task, int worker) {
                      WorkerState& own = workers_[worker];
                      monitor.check();
                      for (auto i = task * stride; i < std::min(games, (task + 1) * stride); ++i) {
                          play_game<G>(game_, own.lineup, seed_, starts, terms, numbers[i], monitor,
                                       own.current);
                          const std::scoped_lock lock(own.mutex);
                          own.finished.append(own.current);
                      }
                  });
    }

    // The games that have ended since the last call. It may be called while play() runs.
    GameLog take_finished() {
        GameLog all;
        for (WorkerState& own : workers_) {
            const std::scoped_lock lock(own.mutex);
            all.append(own.finished);
            own.finished.clear();
        }
        return all;
    }

    // On one thread: the moves of the game that was under way when play() threw.
    const std::vector<std::uint16_t>& unfinished_moves() const { return workers_[0].current.moves; }

    std::vector<typename G::State> starts;
    MatchTerms terms;

  private:
    struct alignas(64) WorkerState {
        std::vector<std::unique_ptr<Agent<G>>> lineup;
        GameLog current;
        std::mutex mutex;
        GameLog finished;
    };

    const G& game_;
    Word seed_;
    std::vector<WorkerState> workers_;
};

}  // namespace nomads
