// Temporal-difference learning by self-play (Sutton, 1988; Tesauro, 1995). The network values the
// position after each move, plays the best one, and is trained towards the lambda-return.
#pragma once

#include <cmath>
#include <deque>

#include "core/workers.h"
#include "search/network/evaluator.h"
#include "search/network/shortlist.h"

namespace nomads {

struct Recipe {
    double lambda = 0.85;
    double exploration = 0.025;  // the share of moves made at random
    int pool = 8000;             // positions that are shuffled together, and each used once

    // How often a choice leaves a sample, in the mover's view and in another's. Neighbouring
    // positions teach much the same, and learning from one takes as long as playing on from it.
    static constexpr float OwnViews = 0.5F;
    static constexpr float OtherViews = 0.125F;
};

struct TrainingProgress {
    std::int64_t games = 0;
    std::int64_t positions = 0;
    Network::Loss loss;  // summed over the positions

    void operator+=(const TrainingProgress& other) {
        games += other.games;
        positions += other.positions;
        loss += other.loss;
    }
};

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
    return Network::random(game.players(), width, baseline, rng.next(), factor_count(game));
}

// One thread's share of a round: it fills a pool by self-play, and trains its own copy on it.
template <Game G>
class alignas(64) Learner {
    using State = typename G::State;

  public:
    Learner(const G& game, const Network& start, const Recipe& recipe)
        : network(start), game_(game), recipe_(recipe), evaluator_(game, network) {}

    TrainingProgress study(const Network& start, float rate, Word seed, Monitor& monitor) {
        std::ranges::copy(start.parameters(), network.parameters().begin());
        network.quantise();
        rng_ = Rng(seed);
        rate_ = rate;
        evaluator_.reset();
        pool_.clear();
        TrainingProgress progress;
        // A game may have no real choice in it, so the games are bounded too.
        for (; std::ssize(pool_) < recipe_.pool && progress.games < recipe_.pool;
             ++progress.games) {
            monitor.check();
            play_game();
        }
        progress += {0, std::ssize(pool_), network.learn(pool_, rate, rng_)};
        return progress;
    }

    Network network;

  private:
    struct Choice {
        PerSeat<Outcome> best;  // the best move's worth in each seat's eyes, even if not played
        PerSeat<int> sample;    // where in the pool each seat's view of the played move is, or -1
        bool explored;
    };

    void play_game() {
        choices_.clear();
        State state = game_.start();
        for (Seat actor = game_.actor(state); actor != Over; actor = game_.actor(state)) {
            MoveList<G> moves;
            if (actor != Chance) game_.legal_moves(state, moves);
            if (moves.size() > 1)
                choose_and_play(state, actor, moves);
            else
                game_.play(state, game_.sample_move(state, rng_));
        }
        for (Seat seat = 0; seat < game_.players(); ++seat)
            set_targets(seat, outcome_of(game_, state));
    }

    // The policy learns here, from how the network values the moves that it picked.
    std::pair<Move, Outcome> best_of(const State& state, Seat mover, MoveList<G>& moves) {
        constexpr Places Considered = {.earned = 6, .by_lot = 2};
        constexpr float LogitsPerPoint = 20 / G::Info.lead_scale;
        const auto output = shortlist(game_, network, state, moves, Considered, rng_);
        FixedList<Network::PolicyTarget, Considered.earned + Considered.by_lot> targets;
        outcomes_.clear();
        const Move best = best_move(moves, [&](Move move) {
            outcomes_.push_back(evaluator_.after(state, move, mover));
            const float lead = outcomes_.back().lead[mover];
            if (const auto factors = factors_of(game_, move); output && factors)
                targets.push_back({*factors, LogitsPerPoint * lead});
            return lead;
        });
        if (output) network.learn_policy(*output, targets, rate_);
        return {best, outcomes_[std::ranges::find(moves, best) - moves.begin()]};
    }

    void choose_and_play(State& state, Seat mover, MoveList<G>& moves) {
        const bool explores = rng_.uniform() < recipe_.exploration;
        const Move at_random = moves[rng_.below(moves.size())];
        const auto [best, worth] = best_of(state, mover, moves);
        // With hidden cards a seat must learn from its own later views: no other credits its hand.
        Choice& choice = choices_.emplace_back();
        choice.best.fill(worth);
        for (Seat seat = 0; HiddenGame<G> && seat < game_.players(); ++seat)
            if (seat != mover) choice.best[seat] = evaluator_.after(state, best, seat);

        const Move played = explores ? at_random : best;
        choice.explored = played != best;
        game_.play(state, played);
        choice.sample.fill(-1);
        if (game_.actor(state) == Over) return;
        if (rng_.uniform() < Recipe::OwnViews) add_sample(choice, state, mover);
        if (rng_.uniform() < Recipe::OtherViews)
            add_sample(choice, state,
                       (mover + 1 + rng_.below(game_.players() - 1)) % game_.players());
    }

    void add_sample(Choice& choice, const State& state, Seat seat) {
        choice.sample[seat] = static_cast<int>(pool_.size());
        Sample& sample = pool_.emplace_back();
        features_of(game_, state, seat, std::span(sample.features).first(game_.feature_words()));
        sample.lead_now = evaluator_.leads_from(state, seat);
    }

    // Backwards from the end. What follows a random move says nothing of the positions before it.
    void set_targets(Seat seat, Outcome target) {
        for (auto choice = choices_.rbegin(); choice != choices_.rend(); ++choice) {
            if (choice->sample[seat] >= 0)
                pool_[choice->sample[seat]].target = evaluator_.rotated(target, seat);
            const float fresh = choice->explored ? 1 : static_cast<float>(1 - recipe_.lambda);
            for (Seat other = 0; other < MaxSeats; ++other) {
                target.win[other] += fresh * (choice->best[seat].win[other] - target.win[other]);
                target.lead[other] += fresh * (choice->best[seat].lead[other] - target.lead[other]);
            }
        }
    }

    const G& game_;
    Recipe recipe_;
    NetworkEvaluator<G> evaluator_;
    Rng rng_{0};
    float rate_ = 0;
    std::vector<Outcome> outcomes_;  // of the moves at one choice
    std::vector<Choice> choices_;
    std::vector<Sample> pool_;
};

// Threads train copies and pool their changes after each round. Writing to one shared copy would
// have them fight over the cache lines of the commonest features, and would not repeat for a seed.
template <Game G>
class Trainer {
  public:
    Trainer(const G& game, Network start, const Recipe& recipe, int threads)
        : network_(std::move(start)) {
        for (int i = 0; i < threads; ++i) learners_.emplace_back(game, network_, recipe);
    }

    Network network() const { return network_; }  // a copy is quantised afresh

    // If it throws, the network is as it was.
    TrainingProgress train_round(float rate, Word seed, Monitor& monitor) {
        const int threads = static_cast<int>(learners_.size());
        std::vector<TrainingProgress> parts(threads);
        run_tasks(threads, threads, monitor, [&](std::int64_t i, int) {
            parts[i] = learners_[i].study(network_, rate, mix(seed, i), monitor);
        });
        TrainingProgress total;
        for (const TrainingProgress& part : parts) total += part;
        require(std::isfinite(total.loss.lead + total.loss.win),
                "training diverged: the loss is not finite");

        // Each copy corrects the same large errors in full, so their plain sum would overshoot.
        const float share = std::min(1.0F, 1.5F / static_cast<float>(threads));
        Network& merged = learners_[0].network;
        merged.absorb(merged, network_, share - 1);
        for (int i = 1; i < threads; ++i) merged.absorb(learners_[i].network, network_, share);
        require(merged.finite(), "training diverged: the weights are not finite");
        std::ranges::copy(merged.parameters(), network_.parameters().begin());
        return total;
    }

  private:
    Network network_;
    std::deque<Learner<G>> learners_;
};

}  // namespace nomads
