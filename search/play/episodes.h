// Plays games with a network, and turns them into samples for temporal-difference learning (Sutton,
// 1988; Tesauro, 1995). The network values the position after each move, and the best is played.
#pragma once

#include "../network/evaluator.h"
#include "../network/shortlist.h"
#include "agents.h"

namespace nomads {

struct Recipe {
    double lambda = 0.75;
    double exploration = 0.06;  // the share of moves made at random
    int pool = 8000;            // positions in a round, over all threads. Each is used once

    // How often a choice leaves a sample, in the mover's view and in another's. Neighbouring
    // positions teach much the same, and learning from one takes as long as playing on from it.
    static constexpr float OwnViews = 0.5F;
    static constexpr float OtherViews = 0.125F;

    // The share of games that begin with random moves, and the most of those. Self-play alone meets
    // few of the positions that people ask about.
    static constexpr float RandomOpenings = 0.35F;
    static constexpr int LongestOpening = 20;
};

template <Game G>
struct RecordedGame {
    typename G::State start;
    std::vector<Move> moves;
};

template <Game G>
class alignas(64) Episodes {
    using State = typename G::State;

  public:
    Episodes(const G& game, const Network& network, const Recipe& recipe)
        : game_(game), network_(network), recipe_(recipe), evaluator_(game, network) {}

    // Needed when the weights change.
    void reset(Word seed) {
        rng_ = Rng(seed);
        evaluator_.reset();
        samples.clear();
        policy_samples.clear();
    }

    void self_play(Monitor& monitor) { play(Nobody, nullptr, monitor); }

    // The opponent fills all seats but one. To the network, its moves are as good as chance.
    void play_against(Agent<G>& opponent, Monitor& monitor) {
        opponent.reset(rng_.next());
        play(rng_.below(game_.players()), &opponent, monitor);
    }

    // Learns the values of the play that was recorded, since the moves left aside were never tried.
    void replay_one_of(std::span<const RecordedGame<G>> records) {
        const RecordedGame<G>& record = records[rng_.next() % records.size()];
        State state = record.start;
        choices_.clear();
        for (const Move move : record.moves)
            if (MoveList<G> moves = moves_at(state); moves.size() > 1) {
                const Seat mover = game_.actor(state);
                if (network_.factors() > 0) best_of(state, mover, moves);  // for the policy's sake
                const Valued played = {move, evaluator_.after(state, move, mover)};
                take(state, played, played, true);
            } else {
                game_.play(state, move);
            }
        set_targets(state);
    }

    std::vector<Sample> samples;
    std::vector<PolicySample> policy_samples;

  private:
    struct Valued {
        Move move;
        Outcome outcome;  // in the mover's eyes
    };

    // By seat. With hidden cards a seat must learn from its own views: no other credits its hand.
    struct Choice {
        PerSeat<Outcome> best;
        PerSeat<Outcome> played;
        PerSeat<int> sample;  // where the view after the move is, or -1
    };

    MoveList<G> moves_at(const State& state) const {
        MoveList<G> moves;
        if (game_.actor(state) >= 0) game_.legal_moves(state, moves);
        return moves;
    }

    void play(Seat own, Agent<G>* opponent, Monitor& monitor) {
        choices_.clear();
        State state = game_.start();
        int opening =
            rng_.uniform() < Recipe::RandomOpenings ? 1 + rng_.below(Recipe::LongestOpening) : 0;
        for (Seat mover = game_.actor(state); mover != Over; mover = game_.actor(state)) {
            MoveList<G> moves = moves_at(state);
            if (moves.size() <= 1 || opening-- > 0) {
                game_.play(state, game_.sample_move(state, rng_));
            } else if (opponent != nullptr && mover != own) {
                game_.play(state, opponent->choose_at(state, monitor));
            } else {
                const Move at_random = moves[rng_.below(moves.size())];
                const Valued best = best_of(state, mover, moves);
                Valued played = best;
                if (rng_.uniform() < recipe_.exploration)
                    played = {at_random, evaluator_.after(state, at_random, mover)};
                take(state, best, played, opponent == nullptr);
            }
        }
        set_targets(state);
    }

    // The policy is to learn from how the network values the moves that it picked.
    Valued best_of(const State& state, Seat mover, MoveList<G>& moves) {
        constexpr Places Considered = {.earned = PolicySample::MostTargets - 2, .by_lot = 2};
        const float logits_per_point = 20 / about_of(game_).lead_scale;
        const auto output = shortlist(game_, network_, state, moves, Considered, rng_);
        if (output) policy_samples.emplace_back().features = output->features;
        valued_.clear();
        const Move best = best_move(moves, [&](Move move) {
            valued_.push_back({move, evaluator_.after(state, move, mover)});
            const float lead = valued_.back().outcome.lead[mover];
            if (const auto factors = factors_of(game_, move); output && factors)
                policy_samples.back().targets.push_back({*factors, logits_per_point * lead});
            return lead;
        });
        return *std::ranges::find(valued_, best, &Valued::move);
    }

    void take(State& state, const Valued& best, const Valued& played, bool others_learn) {
        const Seat mover = game_.actor(state);
        Choice& choice = choices_.emplace_back();
        choice.best.fill(best.outcome);
        choice.played.fill(played.outcome);
        for (Seat seat = 0; hides(game_) && others_learn && seat < game_.players(); ++seat) {
            if (seat == mover) continue;
            choice.best[seat] = evaluator_.after(state, best.move, seat);
            choice.played[seat] = played.move == best.move
                                      ? choice.best[seat]
                                      : evaluator_.after(state, played.move, seat);
        }

        game_.play(state, played.move);
        choice.sample.fill(-1);
        if (game_.actor(state) == Over) return;
        if (rng_.uniform() < Recipe::OwnViews) add_sample(choice, state, mover);
        if (others_learn && rng_.uniform() < Recipe::OtherViews)
            add_sample(choice, state,
                       (mover + 1 + rng_.below(game_.players() - 1)) % game_.players());
    }

    void add_sample(Choice& choice, const State& state, Seat seat) {
        choice.sample[seat] = static_cast<int>(samples.size());
        Sample& sample = samples.emplace_back();
        features_of(game_, state, seat, std::span(sample.features).first(game_.feature_words()));
        sample.lead_now = evaluator_.leads_from(state, seat);
    }

    // The lambda-return, backwards from the end. What a random move is thought to have cost is
    // given back, so the target is that of best play however much is explored (Harutyunyan et al.,
    // 2016).
    void set_targets(const State& end) {
        const auto lambda = static_cast<float>(recipe_.lambda);
        for (Seat seat = 0; seat < game_.players(); ++seat) {
            Outcome target = outcome_of(game_, end);
            for (auto choice = choices_.rbegin(); choice != choices_.rend(); ++choice) {
                if (choice->sample[seat] >= 0)
                    samples[choice->sample[seat]].target = evaluator_.rotated(target, seat);
                const Outcome& best = choice->best[seat];
                const Outcome& played = choice->played[seat];
                for (Seat i = 0; i < MaxSeats; ++i) {
                    target.win[i] = best.win[i] + lambda * (target.win[i] - played.win[i]);
                    target.lead[i] = best.lead[i] + lambda * (target.lead[i] - played.lead[i]);
                }
            }
        }
    }

    const G& game_;
    const Network& network_;
    Recipe recipe_;
    NetworkEvaluator<G> evaluator_;
    Rng rng_{0};
    std::vector<Valued> valued_;  // the moves of one choice
    std::vector<Choice> choices_;
};

}  // namespace nomads
