// Values a leaf by looking one move ahead with a network. That gives each edge its first estimate
// and its prior.
#pragma once

#include "../network/evaluator.h"
#include "../network/shortlist.h"
#include "max_n_backup.h"
#include "method.h"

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
        Rng deal(mix(leaf.chance_seed, leaf.at_root() ? 0 : worker_.number_of(leaf.last())));
        worlds_.sample(leaf, deal);
    }

    bool arrive(Leaf<G>& leaf) override {
        worlds_.skip_forced(leaf, worker_.graph);
        if (leaf.mover == Chance) pass_chance(leaf);
        if (!this->look_up(leaf)) {
            // Its value is known from an earlier arrival, so this one makes its node and goes on.
            if (leaf.mover == Over || leaf.arrivals < 2 || !worker_.deserves_node(leaf))
                return false;
            evaluate(leaf);
            if (leaf.node == nullptr) return false;
        }
        if (leaf.node->legality_varies || leaf.node->shortlisted) value_more_moves(leaf);
        return true;
    }

    std::optional<Outcome> evaluate(Leaf<G>& leaf) override {
        if (leaf.mover == Over) return outcome_of(game_, leaf.state);
        const bool shortlisted = !leaf.at_root() && shorten(leaf);
        const std::span<const Move> edges = this->edges_at(leaf);
        const std::size_t at_once =
            edges.size() - (shortlisted ? BelowRoot.earned - ValuedAtOnce : 0);
        candidates_.clear();
        unvalued_.clear();
        opinions_.clear();
        for (std::size_t i = 0; i < edges.size(); ++i) {
            const bool legal = worlds_.is_legal(leaf, edges[i]);
            if (!legal || i >= at_once) {
                unvalued_.push_back({edges[i], 0, 0, legal});
                continue;
            }
            opinions_.push_back(opinion(leaf, this->after(leaf, edges[i]), leaf.mover));
            candidates_.push_back({edges[i], 1, worker_.rewarder(opinions_.back(), leaf.mover)});
        }
        const bool gets_node = worker_.deserves_node(leaf);
        if (gets_node) set_priors();
        candidates_.insert(candidates_.end(), unvalued_.begin(), unvalued_.end());
        opinions_.resize(candidates_.size() + 1);
        if (leaf.legality_varies) opinions_.back() = opinion(leaf, leaf.state, leaf.mover);
        if (gets_node) this->expand(leaf, opinions_, shortlisted);
        return backup_.first_value(candidates_, opinions_);
    }

    Move plausible_move(const Leaf<G>& leaf, Rng& /*rng*/) override {
        return best_move(leaf.moves, [&](Move move) {
            State next = leaf.state;
            game_.play(next, move);
            return worker_.rewarder(evaluator_(next, leaf.mover), leaf.mover);
        });
    }

  private:
    static constexpr float Temperature = 0.02F;  // of the priors, in reward
    static constexpr float EvenShare = 0.1F;     // of the priors, so that no move is ruled out
    static constexpr Places BelowRoot = {.earned = 10};
    static constexpr int ValuedAtOnce = 3;  // of those. As many more follow at each visit

    void set_priors() {
        for (Candidate& candidate : candidates_) candidate.prior = candidate.reward / Temperature;
        softmax_priors(candidates_);
        for (Candidate& candidate : candidates_)
            candidate.prior +=
                EvenShare * (1 / static_cast<float>(candidates_.size()) - candidate.prior);
    }

    // With hidden cards, every position is judged from the root's view: two seats' views disagree
    // by far more than one move differs from the next.
    Outcome opinion(Leaf<G>& leaf, const State& state, Seat mover) {
        ++leaf.moves_played;
        const Outcome outcome = evaluator_(state, hides(game_) ? worlds_.seat() : mover);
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
        if (leaf.node != nullptr) worker_.take(leaf, 0);
        Rng chance(mix(leaf.chance_seed, turn, worker_.number_of(leaf.last())));
        worlds_.skip_chance(leaf, worker_.graph, chance);
        leaf.chance_seed = chance.next();
    }

    static Word salt_of_turn(const Path& path) {
        int first = path.steps.size() - 1;
        while (first > 0 && path.steps[first - 1].node->mover == path.last_mover) --first;
        return path.steps[first].node->salt;
    }

    // Those that no world has allowed so far, and the next few of a shortlist.
    void value_more_moves(Leaf<G>& leaf) {
        Node& node = *leaf.node;
        for (int i = 0, places = ValuedAtOnce; i < node.size; ++i) {
            const Move move = node.edges()[i].move;
            if (MaxNBackup::is_valued(node, i) || !worlds_.is_legal(leaf, move)) continue;
            if (node.shortlisted && factors_of(game_, move) && --places < 0) continue;
            backup_.give_value(node, i, opinion(leaf, this->after(leaf, move), leaf.mover),
                               Temperature);
        }
    }

    Evaluator evaluator_;
    const MaxNBackup& backup_;
    std::vector<Outcome> opinions_;
    std::vector<Candidate> unvalued_;
};

}  // namespace nomads
