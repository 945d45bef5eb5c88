// Many games stepped in one call, for reinforcement learning.
#pragma once

#include "agents.h"
#include "encoding.h"

namespace nomads {

struct EnvSettings {
    int size = 1;
    Word seed = 0;
    int threads = 1;
    bool score_rewards = false;         // the change in score, in place of the share of the win
    std::optional<Settings> opponents;  // who plays the other seats; if nobody, the caller does
    std::optional<Seat> seat;           // the caller's, against opponents; if none, it goes round
};

// What a step adds to the rows of the new positions.
struct Feedback {
    float* rewards;  // [n, players], by seat
    bool* done;
};

template <Game G>
class VectorEnv {
    using State = typename G::State;

  public:
    struct Episode {
        State state;
        std::int64_t number;  // of games begun in this place
    };

    VectorEnv(const G& game, EnvSettings settings, const Network* network)
        : episodes(settings.size, {game.start(), 0}), game_(game), settings_(std::move(settings)) {
        settings_.threads = threads_for<G>(settings_.threads);
        for (int i = 0; settings_.opponents && i < settings_.threads; ++i)
            opponents_.push_back(make_agent(game, *settings_.opponents, network));
    }

    void reset(const Rows& rows, Monitor& monitor) {
        advance(rows, monitor, [&](int index, Episode& episode, Rng& rng, int worker) {
            restart(index, episode, rng, worker, monitor);
        });
    }

    // If a move is illegal, or the step is interrupted, no game changes.
    void step(std::span<const std::int64_t> ids, const Rows& rows, Feedback feedback,
              Monitor& monitor) {
        require(tick > 0, "call reset() before step()");
        require(ids.size() == episodes.size(), "expected ", episodes.size(), " move ids, not ",
                ids.size());
        for (std::size_t i = 0; i < ids.size(); ++i) require_legal(i, ids[i]);
        advance(rows, monitor, [&](int index, Episode& episode, Rng& rng, int worker) {
            decltype(exact_scores(game_, episode.state)) before{};
            if (settings_.score_rewards) before = exact_scores(game_, episode.state);
            game_.play(episode.state, Move(static_cast<int>(ids[index])));
            play_to_caller(index, episode, rng, worker, monitor);
            const bool done = feedback.done[index] = game_.actor(episode.state) == Over;
            const Outcome outcome = done ? outcome_of(game_, episode.state) : Outcome{};
            for (Seat seat = 0; seat < game_.players(); ++seat)
                feedback.rewards[index * game_.players() + seat] =
                    settings_.score_rewards
                        ? static_cast<float>(exact_score(game_, episode.state, seat) - before[seat])
                        : outcome.win[seat];
            if (done) restart(index, episode, rng, worker, monitor);
        });
    }

    void restore(std::vector<Episode> saved, std::int64_t saved_tick) {
        episodes = std::move(saved);
        tick = saved_tick;
        shown_now_ = false;
    }

    // All that is needed to go on: randomness follows from the seed, the place and the tick.
    std::vector<Episode> episodes;
    std::int64_t tick = 0;

    std::vector<State> starts;  // which new games take in turn, if there are any

  private:
    void require_legal(std::size_t index, std::int64_t id) const {
        if (id < 0 || id >= game_.num_moves())
            fail("ids[", index, "]: there is no move ", id, "; ids are below ", game_.num_moves());
        const Move move(static_cast<int>(id));
        if (shown_now_ && std::ranges::count(shown_[index], move) > 0) return;
        MoveList<G> moves;
        game_.legal_moves(episodes[index].state, moves);
        if (!moves.contains(move))
            fail("ids[", index, "]: move ", id, " (", game_.name(move),
                 ") is not legal in that game");
    }

    void advance(const Rows& rows, Monitor& monitor, auto change) {
        const int stride = opponents_.empty() ? 256 : 1;
        shown_now_ = false;
        next_.resize(episodes.size());
        shown_.resize(episodes.size());
        run_tasks((settings_.size + stride - 1) / stride, settings_.threads, monitor,
                  [&](std::int64_t task, int worker) {
                      const int start = static_cast<int>(task) * stride;
                      for (int i = start; i < std::min(settings_.size, start + stride); ++i) {
                          Rng rng(mix(settings_.seed, tick, i));
                          change(i, next_[i] = episodes[i], rng, worker);
                          const auto moves = encode_row(game_, next_[i].state, rows, i);
                          shown_[i].assign(moves.begin(), moves.end());
                      }
                  });
        episodes.swap(next_);
        shown_now_ = true;
        ++tick;
    }

    void restart(int index, Episode& episode, Rng& rng, int worker, Monitor& monitor) {
        constexpr int MostTries = 1000;
        for (int tries = 0; tries < MostTries; ++tries) {
            episode = {start_of(index, episode.number), episode.number + 1};
            play_to_caller(index, episode, rng, worker, monitor);
            if (game_.actor(episode.state) != Over) return;
        }
        fail(MostTries, " games in a row ended before your seat had a move: give other starts");
    }

    // A caller whose seat goes round plays each start from every seat.
    State start_of(int index, std::int64_t earlier) const {
        if (starts.empty()) return game_.start();
        const int repeats = opponents_.empty() || settings_.seat ? 1 : game_.players();
        return starts[(index + earlier / repeats) % starts.size()];
    }

    void play_to_caller(int index, Episode& episode, Rng& rng, int worker, Monitor& monitor) {
        const Seat caller = settings_.seat.value_or(
            static_cast<Seat>((index + episode.number - 1) % game_.players()));
        if (!opponents_.empty()) opponents_[worker]->reset(rng.next());
        State& state = episode.state;
        for (Seat actor = game_.actor(state); actor != Over; actor = game_.actor(state)) {
            if (actor != Chance && (opponents_.empty() || actor == caller)) return;
            game_.play(state, actor == Chance ? game_.sample_move(state, rng)
                                              : opponents_[worker]->choose_at(state, monitor));
        }
    }

    const G& game_;
    EnvSettings settings_;
    std::vector<Episode> next_;
    std::vector<std::vector<Move>> shown_;  // the legal moves that each row was last given
    bool shown_now_ = false;                // they are those of `episodes`
    std::vector<std::unique_ptr<Agent<G>>> opponents_;  // one for each thread
};

}  // namespace nomads
