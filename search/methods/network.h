// Values a leaf by looking one move ahead with a network. That gives each edge its first estimate
// and its prior.
#pragma once

#include "search/methods/max_n_backup.h"
#include "search/methods/method.h"
#include "search/network/evaluator.h"
#include "search/network/shortlist.h"

namespace nomads {

// An Evaluator gives the Outcome that a seat expects of a state.
template <Game G, class Evaluator = NetworkEvaluator<G>>
class NetworkMethod final : public Method<G> {
    using Method<G>::game_, Method<G>::worlds_, Method<G>::worker_, Method<G>::candidates_;
    using State = typename G::State;

  public:
    NetworkMethod(const Worlds<G>& worlds, Worker& worker, const Evaluator& evaluator)
        : Method<G>(worlds, worker),
          evaluator_(evaluator),
          backup_(dynamic_cast<const MaxNBackup&>(worker.backup())) {}

    // The nth visits to the root's moves meet the same hands, so luck blurs their differences less.
    void sample(Leaf<G>& leaf) override {
        Rng deal(mix(leaf.chance_seed, leaf.at_root() ? 0 : peek(leaf.last().edge().visits)));
        worlds_.sample(leaf, deal);
    }

    bool arrive(Leaf<G>& leaf) override {
        worlds_.skip_forced(leaf);
        if (leaf.mover == Chance) pass_chance(leaf);
        if (!this->look_up(leaf)) return false;
        if (leaf.node->legality_varies) value_newly_legal_moves(leaf);
        return true;
    }

    std::optional<Outcome> evaluate(Leaf<G>& leaf) override {
        if (leaf.mover == Over) return outcome_of(game_, leaf.state);
        const bool shortlisted = !leaf.at_root() && shorten(leaf);
        candidates_.clear();
        opinions_.clear();
        for (const Move move : this->edges_at(leaf))
            if (worlds_.is_legal(leaf, move)) {
                opinions_.push_back(opinion(leaf, this->after(leaf, move), leaf.mover));
                const float reward = worker_.rewarder(opinions_.back(), leaf.mover);
                candidates_.push_back({move, reward / Temperature, reward});
            }
        softmax_priors(candidates_);
        for (Candidate& candidate : candidates_)
            candidate.prior +=
                EvenShare * (1 / static_cast<float>(candidates_.size()) - candidate.prior);
        const Outcome best =
            opinions_[std::ranges::max_element(candidates_, {}, &Candidate::reward) -
                      candidates_.begin()];

        for (const Move move : this->edges_at(leaf))
            if (!worlds_.is_legal(leaf, move)) candidates_.push_back({move, 0, 0});
        opinions_.resize(candidates_.size());
        opinions_.push_back(leaf.legality_varies ? opinion(leaf, leaf.state, leaf.mover) : best);
        this->expand(leaf, opinions_, shortlisted);
        return best;
    }

    Move plausible_move(const Leaf<G>& leaf, Rng& /*rng*/) override {
        return best_move(leaf.moves, [&](Move move) {
            State next = leaf.state;
            game_.play(next, move);
            return worker_.rewarder(evaluator_(next, leaf.mover), leaf.mover);
        });
    }

  private:
    static constexpr float Temperature = 0.03F;  // of the priors, in reward
    static constexpr float EvenShare = 0.1F;     // of the priors, so that no move is ruled out
    static constexpr Places BelowRoot = {.earned = 10};

    // With hidden cards, every position is judged from the root's view: two seats' views disagree
    // by far more than one move differs from the next.
    Outcome opinion(Leaf<G>& leaf, const State& state, Seat mover) {
        ++leaf.moves_played;
        const Outcome outcome = evaluator_(state, HiddenGame<G> ? worlds_.seat() : mover);
        if (std::isnan(outcome.win[mover] + outcome.lead[mover])) fail("the network gave NaN");
        return outcome;
    }

    bool shorten(Leaf<G>& leaf) {
        if constexpr (requires { evaluator_.network(); })
            return shortlist(game_, evaluator_.network(), leaf.state, leaf.moves, BelowRoot,
                             worker_.rng)
                .has_value();
        else
            return false;
    }

    // A draw has a node with one edge, so that all ways to it share one mean. The nth visits to the
    // draws that end one turn meet the same cards.
    void pass_chance(Leaf<G>& leaf) {
        const Word turn = salt_of_turn(leaf);
        leaf.key = mix(worlds_.key_of(leaf), Chance);
        leaf.node = worker_.graph.find(leaf.key);
        if (leaf.node == nullptr) {
            const Outcome before = opinion(leaf, leaf.state, leaf.last_mover);
            std::array draw = {Candidate{Move(0), 1, 0}};
            worker_.expand(leaf, draw, std::array{before, before}, false);
        }
        if (leaf.node != nullptr) worker_.take(leaf, {leaf.node, 0, 0});
        Rng chance(mix(leaf.chance_seed, turn, peek(leaf.last().edge().visits)));
        worlds_.skip_chance(leaf, chance);
        leaf.chance_seed = chance.next();
    }

    static Word salt_of_turn(const Path& path) {
        int first = path.steps.size() - 1;
        while (first > 0 && path.steps[first - 1].node->mover == path.last_mover) --first;
        return path.steps[first].node->salt;
    }

    void value_newly_legal_moves(Leaf<G>& leaf) {
        Node& node = *leaf.node;
        for (int i = 0; i < node.size; ++i) {
            const Move move = node.edges()[i].move;
            if (!MaxNBackup::is_valued(node, i) && worlds_.is_legal(leaf, move))
                backup_.give_value(node, i, opinion(leaf, this->after(leaf, move), leaf.mover),
                                   Temperature);
        }
    }

    Evaluator evaluator_;
    const MaxNBackup& backup_;
    std::vector<Outcome> opinions_;
};

}  // namespace nomads
