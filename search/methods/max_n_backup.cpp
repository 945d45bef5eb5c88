#include "max_n_backup.h"

namespace nomads {
namespace {

// An opinion has already averaged over the luck, so it is worth this many lucky or unlucky samples.
constexpr float WorthBeforeDraws = 15;
constexpr float WorthBeforeHiddenCards = 2;

constexpr float Negligible = 0.002F;  // a change of reward that a parent need not hear of at once

constexpr int Exact = std::numeric_limits<int>::max();  // as a number of samples
constexpr int Stale = -1;

struct NodeValue {
    Outcome opinion;  // from before the node had any visit
    Outcome value;
    int samples;
    bool averaged;  // chance moves here, or the legal moves have differed between worlds
};

struct Estimate {
    Outcome outcome;
    Node* successor;  // where the edge has always led; its own node, if that has varied
    float reward;     // the mover's
    int samples;      // behind the outcome: at this edge, or in its successor
};

static_assert(sizeof(NodeValue) % alignof(Estimate) == 0);

NodeValue& value_of(Node& node) { return reinterpret_cast<NodeValue*>(&node)[-1]; }

Estimate& estimate_of(Node& node, int edge) {
    return reinterpret_cast<Estimate*>(&value_of(node))[-1 - edge];
}

// A weighted mean of outcomes.
class Mixture {
  public:
    void add(const Outcome& outcome, float weight) {
        for (Seat seat = 0; seat < MaxSeats; ++seat) sum_.win[seat] += weight * outcome.win[seat];
        for (Seat seat = 0; seat < MaxSeats; ++seat) sum_.lead[seat] += weight * outcome.lead[seat];
        total_ += weight;
    }

    float total() const { return total_; }

    Outcome mean() const {
        Outcome mean = sum_;
        for (float& win : mean.win) win /= total_;
        for (float& lead : mean.lead) lead /= total_;
        return mean;
    }

  private:
    Outcome sum_;
    float total_ = 0;
};

Outcome mean_of(const Outcome& one, float weight, const Outcome& other, float other_weight) {
    Mixture both;
    both.add(one, weight);
    both.add(other, other_weight);
    return both.mean();
}

// Parents read a node's value without its lock.
Outcome peek_value(Node& node) {
    Outcome copy;
    for (Seat seat = 0; seat < MaxSeats; ++seat) {
        copy.win[seat] = peek(value_of(node).value.win[seat]);
        copy.lead[seat] = peek(value_of(node).value.lead[seat]);
    }
    return copy;
}

void poke_value(Node& node, const Outcome& value, int samples) {
    for (Seat seat = 0; seat < MaxSeats; ++seat) {
        poke(value_of(node).value.win[seat], value.win[seat]);
        poke(value_of(node).value.lead[seat], value.lead[seat]);
    }
    store_release(value_of(node).samples, samples);
}

bool is_open_to(Node& node, Legality legal, int edge) {
    return (legal == nullptr || legal[edge] != 0) && MaxNBackup::is_valued(node, edge);
}

float best_reward(Node& node, Legality legal) {
    float best = 0;
    for (int i = 0; i < node.size; ++i)
        if (is_open_to(node, legal, i)) best = std::max(best, estimate_of(node, i).reward);
    return best;
}

// The best of many noisy values is too high, and with three seats a near tie for the mover can be a
// large swing for the others. So moves that are nearly best count too, the more for being searched.
// With two seats only the first reason holds, and a wide mixture plays worse.
class Best {
  public:
    Best(float reward, int players, bool hand_is_hidden = false)
        : reward_(reward),
          per_reward_(players == 2 ? 1 / NearWithTwo : 1 / NearWithMore),
          most_samples_(players > 2 && hand_is_hidden ? MostBehindHiddenHand : Exact) {}

    float weight_of(float reward, int samples) const {
        const float gap = (reward_ - reward) * per_reward_;
        const float spread = 1 + gap * gap;
        return static_cast<float>(std::min(samples, most_samples_) + 1) / (spread * spread);
    }

  private:
    // A move that is this far behind, in reward, counts a quarter as much.
    static constexpr float NearWithTwo = 0.007F;
    static constexpr float NearWithMore = 0.02F;

    // Sampled hands blur a near tie, and visits pile up on whichever move led first. If they all
    // counted, luck would settle whom a kingmaker favours.
    static constexpr int MostBehindHiddenHand = 100;

    float reward_;
    float per_reward_;
    int most_samples_;
};

float weight_of(Node& node, int edge, Best best) {
    const Estimate& estimate = estimate_of(node, edge);
    const int samples = estimate.samples == Exact ? value_of(node).samples : estimate.samples;
    return best.weight_of(estimate.reward, samples);
}

// Each move counts by how often it has been the choice, with what is now known of it. Later visits
// knew better, and count for more.
Outcome mean_over_worlds(Node& node, Legality legal, Best best, float total_weight) {
    constexpr int LatestThatGains = 1000;
    const auto visit = static_cast<float>(std::min(value_of(node).samples + 1, LatestThatGains));
    const float unit = visit * RewardUnit / total_weight;
    Mixture choices;
    for (int i = 0; i < node.size; ++i) {
        std::int64_t& times = node.edges()[i].sum;
        if (is_open_to(node, legal, i))
            times += static_cast<std::int64_t>(unit * weight_of(node, i, best));
        else if (legal != nullptr && legal[i] == 0)
            value_of(node).averaged = true;
        if (times > 0) choices.add(estimate_of(node, i).outcome, static_cast<float>(times));
    }
    return choices.mean();
}

// Works out a node's value from its edges, after a visit in which these were legal.
Outcome update_value(Node& node, Legality legal, int players) {
    const Best best(best_reward(node, legal), players, node.legality_varies);
    Mixture edges;
    for (int i = 0; i < node.size; ++i)
        if (is_open_to(node, legal, i))
            edges.add(estimate_of(node, i).outcome, weight_of(node, i, best));

    Outcome value = edges.mean();
    const NodeValue& own = value_of(node);
    if (node.legality_varies) {
        const Outcome overall = mean_over_worlds(node, legal, best, edges.total());
        if (own.averaged) value = overall;
    }
    const int samples = std::max(own.samples + 1, own.averaged ? 0 : peek(node.visits));
    if (own.averaged)
        value =
            mean_of(own.opinion, node.mover == Chance ? WorthBeforeDraws : WorthBeforeHiddenCards,
                    value, static_cast<float>(samples));
    poke_value(node, value, samples);
    return value;
}

}  // namespace

std::size_t MaxNBackup::bytes_before(int edges) const {
    return sizeof(NodeValue) + edges * sizeof(Estimate);
}

void MaxNBackup::prepare(Node& node, std::span<const Candidate> candidates,
                         std::span<const Outcome> opinions) const {
    value_of(node) = {opinions.back(), opinions.back(), 0,
                      node.mover == Chance || !std::ranges::all_of(candidates, &Candidate::legal)};
    for (int i = 0; i < node.size; ++i)
        estimate_of(node, i) = {opinions[i], nullptr, candidates[i].reward, 0};
    if (node.mover != Chance) update_value(node, nullptr, players_);
}

Outcome MaxNBackup::first_value(std::span<const Candidate> candidates,
                                std::span<const Outcome> opinions) const {
    const Best best(std::ranges::max(candidates, {}, &Candidate::reward).reward, players_);
    Mixture moves;
    for (std::size_t i = 0; i < candidates.size() && candidates[i].prior > 0; ++i)
        moves.add(opinions[i], best.weight_of(candidates[i].reward, 0));
    if (std::ranges::all_of(candidates, &Candidate::legal)) return moves.mean();
    return mean_of(opinions.back(), WorthBeforeHiddenCards, moves.mean(), 1);
}

void MaxNBackup::give_value(Node& node, int edge, const Outcome& opinion, float temperature) const {
    const NodeLock lock(node, rule_.shared());
    if (is_valued(node, edge)) return;
    const float gap = best_reward(node, nullptr) - rewarder_(opinion, node.mover);
    const float prior = std::max(0.5F * std::exp(std::min(-gap / temperature, 0.0F)), 1e-3F);
    set_estimate(node, edge, opinion);
    poke(node.edges()[edge].prior, prior);
    poke(node.bonuses()[edge], rule_.bonus(prior, 1));
}

// A visit under way is no loss here, and only lowers the edge's bonus.
void MaxNBackup::credit(const Step& step, std::int64_t /*rewards*/) const {
    Edge& edge = step.edge();
    poke(step.node->bonuses()[step.index], rule_.bonus(peek(edge.prior), rule_.per_sample(edge)));
}

void MaxNBackup::back_up(const Path& path, const Outcome& outcome, Tally& /*tally*/) {
    Node* below = path.node;
    std::optional<Outcome> value =  // of the node below, if it has changed
        below == nullptr || below->proven() ? outcome : peek_value(*below);
    if (below == nullptr && !path.certain) below = path.last().node;  // next time it may differ
    for (int depth = path.steps.size() - 1; depth >= 0; --depth) {
        const Step& step = path.steps[depth];
        Node& node = *step.node;
        if (is_news(step, below, value)) {
            const NodeLock lock(node, rule_.shared());
            learn(step, below, value ? *value : peek_value(*below));
            refresh(node);
            value = node.proven() ? exact_outcome(node.proof, players_)
                                  : update_value(node, path.legality(step), players_);
        } else {
            value.reset();
        }
        step.deferred ? defer(step, 0) : credit(step, 0);
        below = &node;
    }
}

// Most visits run down the main line, and would leave its values as they are. This reads without
// the node's lock: a wrong answer only brings an update forward, or puts it off.
bool MaxNBackup::is_news(const Step& step, Node* reached,
                         const std::optional<Outcome>& outcome) const {
    Node& node = *step.node;
    Estimate& estimate = estimate_of(node, step.index);
    if (node.mover == Chance || node.legality_varies || node.proven()) return true;
    if (reached == nullptr || reached == &node || reached != peek(estimate.successor)) return true;
    const int known = peek(estimate.samples);
    return reached->proven() || peek(reached->visits) - known > known / 8 ||
           (outcome &&
            std::abs(rewarder_(*outcome, node.mover) - peek(estimate.reward)) > Negligible);
}

// An edge that has led to several positions keeps their mean. Another has its successor's value.
void MaxNBackup::learn(const Step& step, Node* reached, const Outcome& outcome) const {
    Node& node = *step.node;
    Estimate& estimate = estimate_of(node, step.index);
    const bool differs = estimate.successor != nullptr && estimate.successor != reached &&
                         step.edge().certain_child() == nullptr;
    if (node.mover != Chance && reached != &node && !differs) {
        poke(estimate.successor, reached);
        poke(estimate.samples, reached != nullptr ? Stale : 0);
        if (reached == nullptr) set_estimate(node, step.index, outcome);
        return;
    }
    const int samples = estimate.successor == &node ? estimate.samples
                        : node.mover == Chance      ? 0
                                                    : peek(step.edge().visits) - 1;
    poke(estimate.successor, &node);
    poke(estimate.samples, samples + 1);
    // The nth sample weighs n, so that those of a younger graph fade.
    const float earlier =
        static_cast<float>(samples) + (node.mover == Chance ? 0 : WorthBeforeHiddenCards);
    set_estimate(node, step.index, mean_of(estimate.outcome, earlier / 2, outcome, 1));
}

// Successors may have learned by way of other parents.
void MaxNBackup::refresh(Node& node) const {
    for (int i = 0; i < node.size; ++i) {
        Estimate& estimate = estimate_of(node, i);
        Node* child = node.edges()[i].certain_child();
        Node* next = child != nullptr ? child : estimate.successor;
        if (next == nullptr || next == &node) continue;
        const int samples = next->proven() ? Exact : load_acquire(value_of(*next).samples);
        if (samples == estimate.samples) continue;
        poke(estimate.samples, samples);
        set_estimate(node, i,
                     samples == Exact ? exact_outcome(next->proof, players_) : peek_value(*next));
    }
}

void MaxNBackup::set_estimate(Node& node, int edge, const Outcome& outcome) const {
    Estimate& estimate = estimate_of(node, edge);
    estimate.outcome = outcome;
    if (node.mover == Chance) return;
    poke(estimate.reward, rewarder_(outcome, node.mover));
    if (!node.closed(edge)) poke(node.means()[edge], std::max(estimate.reward, 0.0F));
}

void MaxNBackup::read(Node& root, int edge, OptionFigures& sum) const {
    const NodeLock lock(root, rule_.shared());
    const Estimate& estimate = estimate_of(root, edge);
    Node* next = estimate.successor;
    const bool is_live = next != nullptr && next != &root && !next->proven();
    const Outcome outcome = is_live ? peek_value(*next) : estimate.outcome;
    const int visits = peek(root.edges()[edge].visits);
    const auto weight = static_cast<float>(visits + 1);
    sum.tally += {weight, double{weight} * outcome.win[root.mover],
                  double{weight} * outcome.lead[root.mover]};
    sum.searched |= visits > 0;
    sum.reward_weight += weight;
    sum.reward += (rewarder_(outcome, root.mover) - sum.reward) * weight / sum.reward_weight;
}

std::vector<float> MaxNBackup::support(Node& node) const {
    const Best best(best_reward(node, nullptr), players_);
    std::vector<float> weights(node.size);
    for (int i = 0; i < node.size; ++i)
        if (is_valued(node, i)) weights[i] = weight_of(node, i, best);
    if (Edge* proven = node.proven() ? best_proven_edge(node) : nullptr)
        weights[proven - node.edges()] = 2 * std::ranges::max(weights);
    return weights;
}

}  // namespace nomads
