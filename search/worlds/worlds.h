// The worlds that agree with a view, and how a descent moves through one. Chance and forced steps
// are played on the way down, so the ways to treat hidden cards differ only in how a world is
// sampled, and in the key by which a node is found.
#pragma once

#include "../../core/error.h"
#include "../../core/view.h"
#include "../graph/graph.h"
#include "../graph/path.h"
#include "../settings.h"

namespace nomads {

template <Game G>
class Worlds {
  public:
    using State = typename G::State;

    Worlds(const G& rules, const Settings& settings) : game(rules), merge_(settings.merge) {}
    virtual ~Worlds() = default;

    // From now on worlds are drawn from these states, if there are any.
    void believe(std::span<const BelievedState> belief, const ViewOf<G>& view) {
        believed_.resize(belief.size());
        odds_so_far_.clear();
        double total = 0;
        for (std::size_t i = 0; i < belief.size(); ++i) {
            const auto& [boxed, weight] = belief[i];
            const auto* state = std::any_cast<State>(&boxed);
            require(state != nullptr && weight > 0,
                    "a belief holds states of this game, with weights above 0");
            believed_[i] = *state;
            require(hash_of(view_of(game, believed_[i], seat_of(view))) == hash_of(view), "state ",
                    i, " of the belief contradicts the view");
            odds_so_far_.push_back(total += weight);
        }
    }

    // `truth` is given only to an oracle.
    virtual void start(const ViewOf<G>& view, const State* /*truth*/, Rng& /*rng*/) {
        view_ = view;
    }

    // How many have a root of their own. Such worlds are drawn anew for each search.
    virtual int fixed_count() const { return 0; }

    void sample(Leaf<G>& leaf, Rng& rng) const {
        deal(leaf, rng);
        leaf.mover = leaf.last_mover = seat();
        leaf.legality_varies = false;
        leaf.path_hash = 0;
    }

    void play(Leaf<G>& leaf, Move move) const {
        // What a seat knows of a run-time game has the whole path in it already.
        if (!merge_ && !(RunTimeGame<G> && hides(game)))
            leaf.path_hash = mix(leaf.path_hash, observed(game, leaf.state, move, witness_).id);
        game.play(leaf.state, move);
        ++leaf.moves_played;
    }

    // Lists the moves that the leaf's mover has here, or would have in other worlds.
    void list_moves(Leaf<G>& leaf) const {
        leaf.moves.clear();
        leaf.legality_varies = hand_is_unseen(leaf.mover);
        if (!leaf.legality_varies)
            game.legal_moves(leaf.state, leaf.moves);
        else if constexpr (HiddenGame<G>)
            game.possible_moves(leaf.state, leaf.moves);
    }

    bool is_legal(const Leaf<G>& leaf, Move move) const {
        return !hand_is_unseen(leaf.mover) || allows(game, leaf.state, move);
    }

    Key key_of(const Leaf<G>& leaf) const { return position_key(leaf) ^ leaf.path_hash; }

    // Plays forced moves, up to a chance step, the end, or a real choice. There it sets the key,
    // and lists the moves unless the descent can enter a node. That is worth a look only with
    // hidden cards, where no edge leads straight to its node.
    void skip_forced(Leaf<G>& leaf, Graph& graph) const {
        leaf.certain = !hides(game);
        for (leaf.forced = 0; (leaf.mover = game.actor(leaf.state)) >= 0; ++leaf.forced) {
            if (hides(game)) {
                leaf.key = key_of(leaf);
                if (graph.find(leaf.key) && !leaf.too_deep()) return;
            }
            list_moves(leaf);
            if (leaf.moves.size() > 1) {
                if (!hides(game)) leaf.key = key_of(leaf);
                return;
            }
            play(leaf, leaf.moves[0]);
        }
    }

    // Plays chance steps and the forced moves between them, up to a real choice or the end.
    void skip_chance(Leaf<G>& leaf, Graph& graph, Rng& rng) const {
        while (leaf.mover == Chance) {
            play(leaf, game.sample_move(leaf.state, rng));
            skip_forced(leaf, graph);
            leaf.certain = false;
        }
    }

    const ViewOf<G>& view() const { return view_; }
    Seat seat() const { return seat_of(view_); }

    const G& game;

  protected:
    State draw(Rng& rng) const {
        if (!HiddenGame<G> || believed_.empty()) return sample_world(game, view_, rng);
        const auto drawn = std::lower_bound(odds_so_far_.begin(), odds_so_far_.end() - 1,
                                            rng.uniform() * odds_so_far_.back());
        return believed_[drawn - odds_so_far_.begin()];
    }

    virtual void deal(Leaf<G>& leaf, Rng& rng) const { leaf.state = draw(rng); }
    virtual Key position_key(const Leaf<G>& leaf) const = 0;

    Seat witness_ = Nobody;  // the one seat, if any, through whose eyes all nodes are seen

  private:
    bool hand_is_unseen(Seat mover) const {
        return HiddenGame<G> && witness_ != Nobody && mover != witness_;
    }

    ViewOf<G> view_{};
    bool merge_;
    std::vector<State> believed_;
    std::vector<double> odds_so_far_;
};

}  // namespace nomads
