// The one search loop, as seen by one thread: sample a world, descend, evaluate, back up.
// Nodes are decisions. Chance and forced steps are played in the sampled world on the way down, so
// the ways of treating hidden cards differ only in the key by which a node is found.
#pragma once

#include "core/error.h"
#include "core/view.h"
#include "search/minimax.h"
#include "search/root.h"
#include "search/tree.h"

namespace nomads {

// What all the walkers of a search are asked.
template <Game G>
struct Question {
    ViewOf<G> view;
    std::vector<Move> moves;                // the legal ones, ascending
    std::vector<std::uint16_t> rank;        // the index in `moves`, by id
    std::vector<float> noise;               // for each move, under Gumbel selection
    std::vector<typename G::State> worlds;  // fixed for determinized search; otherwise empty

    int world_count() const { return std::max(1, static_cast<int>(worlds.size())); }
};

// The end of one descent, waiting for its evaluation.
template <Game G>
struct Leaf {
    static constexpr int MaxDepth = 128;

    typename G::State state;
    Seat mover;  // or Over
    int world;
    Key trail;  // the moves that led here, when positions are not merged
    Key key;
    bool veiled;
    int draws;          // chance steps so far
    Word luck;          // under minimax, the seed of the next ones
    MoveList<G> moves;  // the edges that a node here would have
    FixedList<Step, MaxDepth> path;
};

template <Game G>
using Candidates = FixedList<Candidate, G::MaxMoves>;

template <Game G>
class alignas(64) Walker {
    using State = typename G::State;

  public:
    // A node with fewer visits than moves chooses at random, just as a playout does. So mcts waits
    // for a few arrivals before it pays for one. The textbook's new node is the edge that leads to
    // it.
    static constexpr int PatientArrivals = 6;
    static constexpr int TextbookArrivals = 2;

    Walker(const G& game, const Settings& settings, const Question<G>& question, Tree& tree,
           bool shared)
        : game_(game),
          settings_(settings),
          question_(question),
          tree_(tree),
          selector_(settings, shared),
          rewarder_(settings.reward, G::Info.lead_scale),
          arrivals_(settings.kind == Kind::Uct ? TextbookArrivals : PatientArrivals),
          shared_(shared),
          minimax_(settings.kind == Kind::Net),
          overlapping_(shared || settings.kind == Kind::Evaluator) {}

    void start(Word seed, int quota, bool tree_was_cleared) {
        if (tree_was_cleared) cursor_ = {};
        rng = Rng(seed);
        luck_ = scramble(seed);
        quota_ = quota;
        begun_ = descents_ = depth = 0;
        steps = 0;
        tallies.assign(question_.moves.size(), {});
        roots_.assign(question_.world_count(), nullptr);
        for (int world = 0; world < question_.world_count(); ++world)
            roots_[world] = tree_.find(root_key(world));
        if (settings_.selection == Selection::Gumbel)
            halving_ = Halving(static_cast<int>(question_.moves.size()), quota);
    }

    bool rooted() const { return roots_[0] != nullptr; }
    bool finished() const { return begun_ >= quota_ && (rooted() || settings_.uses_playouts()); }
    int simulations() const { return begun_; }
    const Rewarder& rewarder() const { return rewarder_; }

    Key root_key(int world) const {
        const Seat seat = seat_of(question_.view);
        return key_of(
            question_.worlds.empty() ? any_world(game_, question_.view) : question_.worlds[world],
            seat, world, 0);
    }

    void descend(Leaf<G>& leaf) {
        begin(leaf, next_world(), rng);
        Node* node = roots_[leaf.world] != nullptr ? roots_[leaf.world] : reach_root(leaf);
        if (node == nullptr) return;  // the root itself awaits its evaluation
        ++begun_;
        int index =
            settings_.selection == Selection::Gumbel ? halving_choice() : select(*node, leaf);
        while (true) {
            selector_.count_visit(*node, index);
            node = minimax_ ? take_for_minimax(*node, index, leaf) : take(*node, index, leaf);
            if (node == nullptr) return;
            if (leaf.path.full()) {
                settle(leaf, rng);
                return;
            }
            index = select(*node, leaf);
        }
    }

    // Gives the leaf a node, if there is room. `candidates` are its moves, or the best of them.
    Node* expand(const Leaf<G>& leaf, std::span<Candidate> candidates) {
        const bool root = leaf.path.empty();
        if (root && settings_.noise > 0 && settings_.selection == Selection::Puct)
            add_prior_noise(candidates, static_cast<float>(settings_.noise), rng);
        Tree::Slot* slot = tree_.enter(leaf.key);
        Node* node = slot != nullptr ? slot->node() : nullptr;
        if (slot != nullptr && node == nullptr) {
            node = tree_.allocate(cursor_, static_cast<int>(candidates.size()));
            if (node != nullptr) {
                selector_.build(*node, leaf.mover, leaf.veiled, candidates);
                node = slot->publish(node);
            }
        }
        if (root && node == nullptr)
            fail("memory=", settings_.memory, " is too little for these threads and worlds");
        if (root) roots_[leaf.world] = node;
        return node;
    }

    void back_up(const Leaf<G>& leaf, const Outcome& outcome) {
        if (leaf.path.empty()) return;
        PerSeat<float> rewards;
        for (Seat seat = 0; seat < MaxSeats; ++seat) rewards[seat] = rewarder_(outcome, seat);
        Node& root = *leaf.path[0].node;
        Tally& tally = tallies[question_.rank[root.edges()[leaf.path[0].edge].move.id]];
        tally.add(outcome, root.mover, rewards[root.mover]);
        if (minimax_)
            back_up_minimax(selector_, leaf.path, std::span(rewards).first(game_.players()));
        else
            for (const Step& step : leaf.path)
                selector_.add_reward(*step.node, step.edge, rewards[step.node->mover]);
        depth = std::max(depth, leaf.path.size());
    }

    // Adds this tree's root edges to sums over trees: priors, and rewards weighed by their visits.
    void sum_roots(std::span<RootMove> sums, std::span<float> weights) const {
        for (Node* root : roots_)
            for (int i = 0; root != nullptr && i < root->size; ++i) {
                Edge& edge = root->edges()[i];
                const int rank = question_.rank[edge.move.id];
                const int visits = peek(edge.visits);
                sums[rank].visits += visits;
                sums[rank].prior = edge.prior;
                sums[rank].noise = question_.noise[rank];
                if (visits == 0 && !selector_.primed()) continue;
                const auto weight =
                    static_cast<float>(visits + static_cast<int>(selector_.primed()));
                weights[rank] += weight;
                sums[rank].reward +=
                    (peek(root->means()[i]) - sums[rank].reward) * weight / weights[rank];
            }
    }

    // The steps of a descent, which also serve to read lines out of the tree.

    void begin(Leaf<G>& leaf, int world, Rng& chance) const {
        leaf.state = question_.worlds.empty() ? sample_world(game_, question_.view, chance)
                                              : question_.worlds[world];
        leaf.mover = seat_of(question_.view);
        leaf.world = world;
        leaf.trail = 0;
        leaf.draws = 0;
        leaf.luck = luck_;
        leaf.path.clear();
    }

    void step(Leaf<G>& leaf, Move move) const {
        if (!settings_.merge) {
            const Seat witness =
                settings_.hidden == Hidden::SingleObserver ? seat_of(question_.view) : Nobody;
            leaf.trail = mix(leaf.trail, observed(game_, leaf.state, move, witness).id);
        }
        game_.play(leaf.state, move);
    }

    // Works out the moves and the key of a decision.
    void describe(Leaf<G>& leaf) const {
        leaf.moves.clear();
        leaf.veiled = HiddenGame<G> && settings_.hidden == Hidden::SingleObserver &&
                      leaf.mover != seat_of(question_.view);
        if (!leaf.veiled)
            game_.legal_moves(leaf.state, leaf.moves);
        else if constexpr (HiddenGame<G>)
            game_.possible_moves(leaf.state, leaf.moves);
        if (leaf.moves.size() > 1) find_key(leaf);
    }

    // Tells which of a decision's moves are legal in the leaf's world.
    auto legality(bool veiled, const Leaf<G>& leaf) const {
        return [&, veiled](Move move) { return !veiled || allows(game_, leaf.state, move); };
    }

    Rng rng{0};
    std::vector<Tally> tallies;
    std::int64_t steps = 0;
    int depth = 0;

  private:
    Key key_of(const State& state, Seat mover, int world, Key trail) const {
        if constexpr (HiddenGame<G>) {
            if (!question_.worlds.empty()) return mix(hash_of(state), world) ^ trail;
            const bool single = settings_.hidden == Hidden::SingleObserver;
            return game_.key(state, single ? seat_of(question_.view) : mover) ^ trail;
        } else {
            return hash_of(state) ^ trail;
        }
    }

    void find_key(Leaf<G>& leaf) const {
        leaf.key = key_of(leaf.state, leaf.mover, leaf.world, leaf.trail);
    }

    int next_world() {
        const int worlds = question_.world_count();
        if (worlds == 1) return 0;
        // Halving takes its moves in turn, and would meet the same few worlds with each.
        if (settings_.selection == Selection::Gumbel && descents_ >= worlds)
            return rng.below(worlds);
        return descents_++ % worlds;
    }

    Node* reach_root(Leaf<G>& leaf) {
        describe(leaf);
        find_key(leaf);  // a root may have one move
        return settings_.uses_playouts() ? expand_blindly(leaf) : nullptr;
    }

    int select(Node& node, const Leaf<G>& leaf) const {
        if (!HiddenGame<G> || !node.veiled) return selector_.select(node);
        return selector_.select_available(node, legality(node.veiled, leaf));
    }

    // A primed root keeps its moves in order, so a rank is also an edge index.
    [[gnu::noinline]] int halving_choice() {
        std::vector<RootMove> moves(question_.moves.size());
        std::vector<float> weights(moves.size());
        sum_roots(moves, weights);
        return halving_.next(moves);
    }

    Node* take(Node& node, int index, Leaf<G>& leaf) {
        if (overlapping_) selector_.add_reward(node, index, 0);
        leaf.path.push_back({&node, index, 0, Doubt::None});
        return follow_edge(node.edges()[index], leaf, rng);
    }

    // The nth visits to a node's edges meet the same draws, and at the root the same hands, so luck
    // blurs their differences less.
    [[gnu::noinline]] Node* take_for_minimax(Node& node, int index, Leaf<G>& leaf) {
        if (overlapping_) selector_.refresh_bonus(node, index);
        Edge& edge = node.edges()[index];
        if (HiddenGame<G> && leaf.path.empty() && question_.worlds.empty()) {
            Rng deal(mix(luck_, 1, peek(edge.visits)));
            leaf.state = sample_world(game_, question_.view, deal);
        }
        Step step = {&node, index, best_other_mean(node, index, legality(node.veiled, leaf)),
                     Doubt::None};
        Rng chance(mix(leaf.luck, peek(edge.visits)));
        const int draws = leaf.draws;
        Node* next = follow_edge(edge, leaf, chance);
        if (leaf.draws > draws) {
            step.doubt = Doubt::Draws;
            leaf.luck = chance.next();
        } else if (HiddenGame<G> && question_.worlds.empty() &&
                   (leaf.mover != seat_of(question_.view) || !always_leads_to(edge, leaf.key))) {
            step.doubt = Doubt::HiddenCards;
        }
        leaf.path.push_back(step);
        return next;
    }

    // Plays the edge's move, and returns the next node. Null means that this is the leaf.
    Node* follow_edge(Edge& edge, Leaf<G>& leaf, Rng& chance) {
        step(leaf, edge.move);
        ++steps;
        if (Node* child = std::atomic_ref(edge.child).load(std::memory_order_acquire)) return child;

        const int skipped = settle(leaf, chance);
        steps += skipped;
        Tree::Slot* slot = leaf.mover != Over ? tree_.enter(leaf.key) : nullptr;
        if (slot == nullptr) return nullptr;
        Node* node = slot->node();
        if (node == nullptr && settings_.uses_playouts() && slot->arrive(shared_) >= arrivals_)
            node = expand_blindly(leaf);
        if (!HiddenGame<G> && skipped == 0)
            std::atomic_ref(edge.child).store(node, std::memory_order_release);
        return node;
    }

    // Plays chance and forced steps, up to a real choice or the end, and returns how many.
    int settle(Leaf<G>& leaf, Rng& chance) const {
        for (int skipped = 0;; ++skipped) {
            leaf.mover = game_.actor(leaf.state);
            if (leaf.mover == Over) return skipped;
            leaf.draws += static_cast<int>(leaf.mover == Chance);
            if (leaf.mover != Chance) {
                describe(leaf);
                if (leaf.moves.size() > 1) return skipped;
            }
            step(leaf,
                 leaf.mover == Chance ? game_.sample_move(leaf.state, chance) : leaf.moves[0]);
        }
    }

    // With playouts there is no opinion of the moves yet, so they are tried in a random order.
    Node* expand_blindly(const Leaf<G>& leaf) {
        Candidates<G> candidates;
        const float prior = 1 / static_cast<float>(leaf.moves.size());
        for (const Move move : leaf.moves) candidates.push_back({move, prior, 0.5F});
        if (!selector_.primed()) rng.shuffle(std::span<Candidate>(candidates));
        return expand(leaf, candidates);
    }

    const G& game_;
    const Settings& settings_;
    const Question<G>& question_;
    Tree& tree_;
    Tree::Cursor cursor_;
    Selector selector_;
    Rewarder rewarder_;
    Halving halving_;
    std::vector<Node*> roots_;  // one for each world
    int arrivals_;
    bool shared_;
    bool minimax_;
    bool overlapping_;  // another descent may begin before this one is backed up
    Word luck_ = 0;
    int quota_ = 0;
    int begun_ = 0;
    int descents_ = 0;
};

}  // namespace nomads
