#include "worker.h"

#include <ranges>

#include "../core/error.h"
#include "methods/max_n_backup.h"
#include "methods/mean_backup.h"

namespace nomads {

Worker::Worker(const Settings& given, const GameTraits& game, const Root& choice, Graph& memory,
               bool shared)
    : settings(given),
      root(choice),
      graph(memory),
      rewarder(settings.reward, game.lead_scale),
      game_(game),
      rule_(info_of(settings.selection).make(settings, shared)),
      shared_(shared),
      overlapping_(shared || settings.kind == Kind::Evaluator),
      proves_(settings.proves() && !game.hidden),
      arrivals_(settings.arrivals()) {
    if (settings.kind == Kind::Net)
        backup_ = std::make_unique<MaxNBackup>(*rule_, rewarder, game.players);
    else
        backup_ = std::make_unique<MeanBackup>(*rule_, rewarder, game.players);
}

void Worker::start(Word seed, int index) {
    seed_ = seed;
    rng = Rng(mix(seed, index + 1));
    chance_seed_ = scramble(mix(seed, index + 1));
    simulations_ = depth = 0;
    moves_played = endings_met_ = 0;
}

void Worker::graph_was_cleared() {
    cursor_ = {};
    trace_ = {};
}

void Worker::take_root(std::span<const Key> positions) {
    root_keys_.clear();
    roots_.clear();
    for (const Key position : positions) {
        Key key = root.key_at(position);
        if (Node* known = graph.find(key); known != nullptr && known->shortlisted)
            key = mix(key, 0);
        root_keys_.push_back(key);
        roots_.push_back(graph.find(key));
    }
    tallies_.assign(root.size(), {});
    descents_ = first_world_ = 0;
}

void Worker::plan_visits() {
    rule_->start({mix(seed_, 0), root.size(), quota_, [this] { return figures(); }});
}

bool Worker::finished() const {
    if (root_node() == nullptr) return simulations_ >= quota_ && settings.uses_playouts();
    return simulations_ >= quota_ || (proves_ && simulations_ > 0 && settled());
}

bool Worker::settled() const {
    Node& node = *root_node();
    return root.compares() ? node.closed(least_visited_contender(node)) : node.proven();
}

void Worker::begin(Path& path) {
    path.steps.clear();
    path.flags.clear();
    path.playout.clear();
    path.moves_played = 0;
    path.chance_seed = chance_seed_;
    path.world = 0;
    if (const int worlds = static_cast<int>(roots_.size()); worlds > 1) {
        // Options that are taken in turn must not meet the same few worlds each time.
        if (descents_ % worlds == 0 && descents_ > 0) first_world_ = rng.below(worlds);
        path.world = (first_world_ + descents_++ % worlds) % worlds;
    }
    path.node = roots_[path.world];
    if (path.node != nullptr) leave_root(path);
}

void Worker::leave_root(Path& path) {
    Node& node = *path.node;
    ++simulations_;
    const int index = root.compares() ? least_visited_contender(node)
                      : node.proven() ? static_cast<int>(best_proven_edge(node) - node.edges())
                                      : rule_->select_at_root(node);
    take(path, index);
}

int Worker::least_visited_contender(Node& node) const {
    const auto turn_of = [&](int i) {
        Edge& edge = node.edges()[i];
        const int option = root.index(edge.move);
        return std::tuple(!root.contends(option), node.closed(i), peek(edge.visits), option);
    };
    return std::ranges::min(std::views::iota(0, int{node.size}), {}, turn_of);
}

void Worker::look_up(Path& path) {
    Graph::Slot* slot = graph.enter(path.key);
    path.node = slot != nullptr ? slot->node() : nullptr;
    path.arrivals = slot != nullptr && path.node == nullptr ? slot->arrive(shared_) : 0;
    link(path);
}

void Worker::link(const Path& path) const {
    if (!path.certain || path.node == nullptr) return;
    Edge& edge = path.last().edge();
    if (peek(edge.child) != nullptr) return;
    poke(edge.forced, static_cast<std::uint16_t>(std::min(path.forced, 0xffff)));
    if (Node* none = nullptr; shared_)
        compare_exchange(edge.child, none, path.node);
    else
        edge.child = path.node;
}

Node* Worker::make_node(const Node& header, std::span<const Candidate> candidates,
                        std::size_t bytes_before) {
    const auto aligned = [](std::size_t bytes) {
        return (bytes + alignof(Node) - 1) & -alignof(Node);
    };
    const int size = static_cast<int>(candidates.size());
    std::byte* memory = graph.allocate(
        cursor_,
        aligned(bytes_before) +
            aligned(Node::bytes(size) + size * info_of(settings.selection).bytes_per_edge));
    if (memory == nullptr) return nullptr;
    Node* node = new (memory + aligned(bytes_before)) Node(header);
    node->size = static_cast<std::uint16_t>(size);
    if (size > 0) rule_->build_edges(*node, candidates);
    return node;
}

bool Worker::expand(Path& path, std::span<Candidate> candidates, std::span<const Outcome> opinions,
                    bool shortlisted) {
    if (path.at_root()) path.key = root_keys_[path.world];
    if (path.at_root() && settings.noise > 0) rule_->add_noise(candidates, rng);
    Graph::Slot* slot = graph.enter(path.key);
    Node* fresh = nullptr;
    if (slot != nullptr && slot->node() == nullptr)
        fresh = make_node({.salt = static_cast<std::uint32_t>(path.key),
                           .mover = static_cast<std::int8_t>(path.mover),
                           .legality_varies = path.mover != Chance && path.legality_varies,
                           .shortlisted = shortlisted},
                          candidates, backup_->bytes_before(static_cast<int>(candidates.size())));
    if (fresh != nullptr) {
        backup_->prepare(*fresh, candidates, opinions);
        path.node = slot->publish(fresh);
    } else {
        path.node = graph.find(path.key);  // another thread may have made it meanwhile
    }
    if (path.at_root()) {
        require(path.node != nullptr, "memory=", settings.memory,
                " is too little for these threads and worlds");
        roots_[path.world] = path.node;
    } else if (path.mover != Chance) {
        link(path);
    }
    return fresh != nullptr && fresh == path.node;
}

void Worker::back_up(const Path& path, const Outcome& outcome) {
    moves_played += path.moves_played;
    if (path.at_root()) return;
    depth = std::max(depth, path.steps.size());
    const bool exact = path.proven();
    for (int i = path.steps.size() - 1; exact && i >= 0 && proof_of(path.steps[i].edge()); --i)
        update_proof(*path.steps[i].node);
    const Outcome found = exact ? exact_outcome(path.node->proof, game_.players) : outcome;
    backup_->back_up(path, found, tallies_[root.index(path.steps[0].edge().move)]);
    if (rule_->learns()) rule_->learn(path, rewarder(found));
    if (settings.focus.tree) trace_.add(path, edges_hold_wins() ? nullptr : &found);
}

// All endings with the same scores are one node.
Node* Worker::ending(const PerSeat<int>& scores) {
    ++endings_met_;
    Graph::Slot* slot = fits_a_proof(scores) ? graph.enter(mix(hash_of(scores), Over)) : nullptr;
    if (slot == nullptr) return nullptr;
    if (Node* known = slot->node()) return known;
    Node* fresh = make_node({.proof = proof_of(scores, 0)}, {}, 0);
    return fresh != nullptr ? slot->publish(fresh) : nullptr;
}

void Worker::reach_ending(Path& path, const PerSeat<int>& scores) {
    path.node = ending(scores);
    link(path);
}

void Worker::foresee_ending(Edge& edge, const PerSeat<int>& scores) {
    if (Node* node = ending(scores)) store_release(edge.child, node);
}

void Worker::update_proof(Node& node) const {
    nomads::update_proof(node, game_.players, game_.max_lead, shared_);
}

bool Worker::prove_option(int option, std::span<const Played> choices, const Proof& proof) {
    Node* next = make_node({.proof = proof}, {}, 0);
    for (auto choice = choices.rbegin(); choice != choices.rend() && next != nullptr; ++choice) {
        Node* node = make_node(
            {.proof = proof, .best_proven = 0, .mover = static_cast<std::int8_t>(choice->seat)},
            std::array{Candidate{choice->move, 1, 0}}, 0);
        if (node != nullptr) node->edges()[0].child = next;
        next = node;
    }
    if (next == nullptr) return false;
    Edge& edge = *std::ranges::find(root_node()->all_edges(), root.labels()[option], &Edge::move);
    poke(edge.forced, std::uint16_t{0});
    store_release(edge.child, next);
    update_proof(*root_node());
    return true;
}

void Worker::add_tallies(std::span<OptionFigures> sums) const {
    for (std::size_t i = 0; i < sums.size(); ++i) {
        sums[i].tally += tallies_[i];
        sums[i].searched |= tallies_[i].weight > 0;
    }
}

void Worker::add_roots(std::span<OptionFigures> sums) const {
    for (Node* node : roots_)
        for (int i = 0; node != nullptr && i < node->size; ++i) {
            Edge& edge = node->edges()[i];
            OptionFigures& sum = sums[root.index(edge.move)];
            sum.visits += peek(edge.visits);
            sum.prior = edge.prior;
            backup_->read(*node, i, sum);
            const std::optional<Proof> proof = proof_of(edge);
            if (proof && (!sum.proof || proof->plies < sum.proof->plies)) {
                sum.proof = proof;
                sum.proven_child = edge.certain_child();
            }
        }
}

void Worker::complete(std::span<OptionFigures> sums) const {
    for (OptionFigures& sum : sums) {
        if (sum.reward_weight == 0) sum.reward = 0.5F;
        if (!sum.proof) continue;
        const Outcome exact = exact_outcome(*sum.proof, game_.players);
        sum.reward = rewarder(exact, root.seat);
        sum.tally = {1, exact.win[root.seat], exact.lead[root.seat]};
        sum.searched = true;
    }
}

std::vector<OptionFigures> Worker::figures() const {
    std::vector<OptionFigures> sums(root.size());
    add_tallies(sums);
    add_roots(sums);
    complete(sums);
    return sums;
}

// Proven options get no more visits, so they are ranked apart, and then take their places by
// reward.
std::vector<int> Worker::ranking(Rule::Figures options) const {
    const auto by_reward = [&](int i) {
        return std::tuple(root.contends(i), options[i].searched, options[i].reward);
    };
    std::vector<int> open =
        root.compares() ? sorted_by(options.size(), by_reward) : rule_->ranking(options);
    std::vector<int> proven = open;
    std::erase_if(open, [&](int i) { return options[i].proof.has_value(); });
    std::erase_if(proven, [&](int i) { return !options[i].proof; });
    std::ranges::stable_sort(proven, std::greater{}, [&](int i) {
        return preference(options[i].proof.value_or(Proof{}), root.seat, game_.players);
    });

    const int enough = settings.reward == Reward::Lead ? game_.max_lead : 1;
    std::vector<int> order;
    auto next = open.begin();
    for (const int i : proven) {
        const bool wins = options[i].tally.leads >= enough;
        while (!wins && next != open.end() && options[*next].reward >= options[i].reward)
            order.push_back(*next++);
        order.push_back(i);
    }
    order.insert(order.end(), next, open.end());
    return order;
}

}  // namespace nomads
