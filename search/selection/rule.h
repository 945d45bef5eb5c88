// A selection rule: the choice at a node, the choice at the root, and the final ranking. An edge
// scores mean + exploration_scale * bonus, so a rule need give only those two. Each thread has a
// rule of its own.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "../graph/path.h"
#include "../root.h"
#include "../settings.h"

namespace nomads {

// A move of a new node, with the evaluator's first opinion of it.
struct Candidate {
    Move move;
    float prior;
    float reward;
    bool legal = true;  // in the world in which the node is made
};

// Turns logits, held in place of the priors, into priors that sum to one.
void softmax_priors(std::span<Candidate> candidates);

class Rule;

struct RuleInfo {
    std::string_view name;
    bool uses_priors = false;
    bool plans_ahead = false;        // it needs a budget in simulations, and a fresh graph
    bool learns = false;             // from each simulation, with the moves of its playout
    std::size_t bytes_per_edge = 0;  // of its own data, which begins as zeros
    std::unique_ptr<Rule> (*make)(const Settings&, bool shared) = nullptr;
};

std::span<const RuleInfo> selection_rules();
const RuleInfo& info_of(Selection selection);

class Rule {
  public:
    using Figures = std::span<const OptionFigures>;

    // What a rule may want to know of the root, to plan its visits.
    struct Plan {
        Word seed;  // the same for all threads
        int options;
        int simulations;
        std::function<std::vector<OptionFigures>()> figures;
    };

    Rule(const Settings& settings, bool shared);
    virtual ~Rule() = default;

    virtual float exploration_scale(int visits) const = 0;
    virtual float bonus(float prior, float per_sample) const = 0;

    // The index of the edge to take.
    virtual int select(Node& node, Legality legal);
    virtual int select_at_root(Node& root) { return select(root, nullptr); }

    virtual void start(const Plan& /*plan*/) {}
    virtual void add_noise(std::span<Candidate> /*at_root*/, Rng& /*rng*/) const {}
    virtual void learn(const Path& /*path*/, const PerSeat<float>& /*rewards*/) {}

    // The indices of the options, best first, and the target for a policy network.
    virtual std::vector<int> ranking(Figures options) const;
    virtual std::vector<float> policy(Figures options) const;

    // Whether an edge counts its first opinion as one sample. If not, each is tried once first.
    bool has_prior_value() const { return has_prior_value_; }
    bool learns() const { return info_.learns; }
    bool shared() const { return shared_; }

    void build_edges(Node& node, std::span<const Candidate> candidates) const;

    // A visit is counted on the way down. Until its reward arrives, it steers others elsewhere.
    void count_visits(Node& node, int index, int visits) const {
        poke(node.exploration_scale, exploration_scale(add_to(node.visits, visits, shared_)));
        add_to(node.edges()[index].visits, visits, shared_);
    }

    float per_sample(Edge& edge) const {
        return 1 / static_cast<float>(peek(edge.visits) + static_cast<int>(has_prior_value_));
    }

  protected:
    // The best edge by `value_of(index)` and its bonus, among those that are legal in this world.
    // Each is explored by how often it was available (Cowling, Powley and Whitehouse, 2012).
    // Inlined, it would make `select` save registers for this loop even on its quick path.
    [[gnu::noinline]] int best_by(Node& node, Legality legal, auto value_of) const {
        const int visits = peek(node.visits);
        const float usual_scale = peek(node.exploration_scale);
        int best = 0;
        float best_score = -1;
        for (int i = 0; i < node.size; ++i) {
            Edge& edge = node.edges()[i];
            if (legal != nullptr && legal[i] == 0) {
                add_to(edge.absences, 1, shared_);
                continue;
            }
            const int absences = peek(edge.absences);
            const float scale =
                absences == 0 ? usual_scale : exploration_scale(std::max(visits - absences, 0));
            const float score = value_of(i) + scale * peek(node.bonuses()[i]);
            best = score > best_score ? i : best;
            best_score = std::max(score, best_score);
        }
        return best;
    }

    template <class Data>
    static Data* data_of(Node& node) {
        return reinterpret_cast<Data*>(node.edges() + node.size);
    }

    const Settings& settings_;
    float c_;

  private:
    const RuleInfo& info_;
    bool has_prior_value_;
    bool shared_;
};

// The indices below `size`, with the highest key first, and ties in order.
std::vector<int> sorted_by(std::size_t size, auto key_of) {
    std::vector<int> order(size);
    for (int i = 0; int& index : order) index = i++;
    std::ranges::sort(order, std::greater{}, [&](int i) { return std::pair(key_of(i), -i); });
    return order;
}

void normalise(std::vector<float>& weights);

}  // namespace nomads
