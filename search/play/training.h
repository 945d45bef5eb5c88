// Training a network in rounds, on any number of threads.
#pragma once

#include <deque>

#include "../../core/workers.h"
#include "../network/learners.h"
#include "episodes.h"

namespace nomads {

constexpr std::int64_t AnyNumberOfGames = std::numeric_limits<std::int64_t>::max();

struct TrainingProgress {
    std::int64_t games = 0;
    std::int64_t positions = 0;
    Network::Loss loss;  // summed over the positions, or for the policy over its choices
    std::int64_t policy_choices = 0;
    std::int64_t rounds = 0;

    void operator+=(const TrainingProgress& other) {
        games += other.games;
        positions += other.positions;
        loss += other.loss;
        policy_choices += other.policy_choices;
        rounds += other.rounds;
    }
};

// Leads are learned at so many times their size, so that one rate suits every game.
template <Game G>
float learning_scale(const G& game) {
    return Network::PointsPerUnit / std::max(about_of(game).lead_scale, 1.0F);
}

// An untrained network, whose baseline is the commonest value of each feature in quick games.
template <Game G>
Network fresh_network(const G& game, int width, Word seed) {
    constexpr int Games = 200;
    const int words = game.feature_words();
    std::vector<int> balance(std::size_t{64} * words);
    Features features;
    Rng rng(seed);
    for (int i = 0; i < Games; ++i)
        for (auto state = game.start(); game.actor(state) != Over;) {
            const Seat actor = game.actor(state);
            game.play(state, actor == Chance ? game.sample_move(state, rng)
                                             : guided_move(game, state, rng));
            if (actor == Chance) continue;
            features_of(game, state, actor, std::span(features).first(words));
            for (int f = 0; f < 64 * words; ++f)
                balance[f] += has(features[f / 64], f % 64) ? 1 : -1;
        }
    std::vector<Word> baseline(words);
    for (int f = 0; f < 64 * words; ++f) baseline[f / 64] |= Word{balance[f] > 0} << f % 64;
    Network network =
        Network::random(game.players(), width, baseline, rng.next(), factor_count(game));
    network.scale_leads(1 / learning_scale(game));
    network.quantise();
    return network;
}

// In each round all threads play with one network, which then learns from their samples.
template <Game G>
class Trainer {
  public:
    Trainer(const G& game, Network start, const Recipe& recipe, int threads)
        : game_(game),
          network_(std::move(start)),
          positions_each_(std::max(recipe.pool / threads, 1)),
          learners_(network_, threads, learning_scale(game)) {
        for (int i = 0; i < threads; ++i) players_.emplace_back(game, network_, recipe);
    }

    Network network() const { return network_; }
    std::span<float> momentum() { return learners_.momentum(); }

    // Of all rounds so far. A caller that is interrupted as one returns can still count it.
    const TrainingProgress& total() const { return total_; }

    // The opponent's network must outlive the trainer.
    void play_against(const Settings& settings, const Network* network) {
        opponents_.resize(players_.size());
        for (auto& opponent : opponents_) opponent = make_agent(game_, settings, network);
    }

    // Once it has any, it learns from these games alone.
    void add_record(RecordedGame<G> record) {
        typename G::State state = record.start;
        for (const Move move : record.moves) {
            MoveList<G> moves;
            next_moves(game_, state, moves);
            require(std::ranges::count(moves, move) > 0, "a game has a move that is not legal");
            game_.play(state, move);
        }
        require(game_.actor(state) == Over, "a game is not played to its end");
        records_.push_back(std::move(record));
    }

    // If it throws, the network is as it was.
    TrainingProgress train_round(float rate, Word seed, Monitor& monitor,
                                 std::int64_t most_games = AnyNumberOfGames) {
        const int threads = static_cast<int>(players_.size());
        // A game may have no real choice in it, so the games are always bounded.
        const std::int64_t allowed = std::min(most_games, std::int64_t{positions_each_} * threads);
        std::vector<std::int64_t> games(threads);
        run_tasks(threads, threads, monitor, [&](std::int64_t i, int) {
            games[i] = fill_pool(i, (allowed + i) / threads, mix(seed, i), monitor);
        });

        TrainingProgress progress;
        std::vector<Pool> pools;
        for (int i = 0; i < threads; ++i) {
            const Pool& pool =
                pools.emplace_back(Pool{players_[i].samples, players_[i].policy_samples});
            progress += {games[i], std::ssize(pool.samples), {}, std::ssize(pool.policy_samples)};
        }
        progress.loss = learners_.learn(pools, rate, mix(seed, threads), monitor);
        progress.rounds = 1;
        total_ += progress;
        return progress;
    }

  private:
    // Returns the games that it took.
    std::int64_t fill_pool(std::size_t thread, std::int64_t most_games, Word seed,
                           Monitor& monitor) {
        Episodes<G>& player = players_[thread];
        player.reset(seed);
        std::int64_t games = 0;
        for (; std::ssize(player.samples) < positions_each_ && games < most_games; ++games) {
            monitor.check();
            if (!records_.empty())
                player.replay_one_of(records_);
            else if (!opponents_.empty())
                player.play_against(*opponents_[thread], monitor);
            else
                player.self_play(monitor);
        }
        return games;
    }

    const G& game_;
    Network network_;
    int positions_each_;
    Learners learners_;
    TrainingProgress total_;
    std::deque<Episodes<G>> players_;
    std::vector<std::unique_ptr<Agent<G>>> opponents_;  // one for each thread, or none
    std::vector<RecordedGame<G>> records_;
};

}  // namespace nomads
