#include "rule.h"

#include <cmath>
#include <numeric>
#include <tuple>

#include "gumbel.h"
#include "puct.h"
#include "rave.h"
#include "uct.h"

namespace nomads {
namespace {

template <class R>
constexpr RuleInfo listed() {
    RuleInfo info = R::Info;
    info.make = [](const Settings& settings, bool shared) -> std::unique_ptr<Rule> {
        return std::make_unique<R>(settings, shared);
    };
    return info;
}

constexpr std::array AllRules = {
    listed<Uct>(),
    listed<Puct>(),
    listed<Gumbel>(),
    listed<Rave>(),
};

}  // namespace

std::span<const RuleInfo> selection_rules() { return AllRules; }

const RuleInfo& info_of(Selection selection) {
    return AllRules.at(static_cast<std::size_t>(selection));
}

Rule::Rule(const Settings& settings, bool shared)
    : settings_(settings),
      c_(static_cast<float>(settings.c)),
      info_(info_of(settings.selection)),
      has_prior_value_(info_.uses_priors || !settings.uses_playouts()),
      shared_(shared) {}

int Rule::select(Node& node, Legality legal) {
    if (legal == nullptr) return node.best_edge(shared_);
    return best_by(node, legal, [&](int i) { return peek(node.means()[i]); });
}

void Rule::build_edges(Node& node, std::span<const Candidate> candidates) const {
    node.exploration_scale = exploration_scale(0);
    const std::size_t last_lanes = Node::padded(node.size) - Node::Lanes;
    std::fill_n(node.means() + last_lanes, Node::Lanes, -1.0F);
    std::fill_n(node.bonuses() + last_lanes, Node::Lanes, 0.0F);
    for (int i = 0; const auto& [move, prior, reward, legal] : candidates) {
        node.edges()[i] = {0, nullptr, 0, 0, prior, move, 0};
        node.means()[i] =
            static_cast<float>(settings_.fpu.value_or(has_prior_value_ ? reward : Node::Untried));
        node.bonuses()[i++] = has_prior_value_ || settings_.fpu ? bonus(prior, 1) : 0;
    }
    std::fill_n(data_of<std::byte>(node), node.size * info_.bytes_per_edge, std::byte{});
}

std::vector<int> Rule::ranking(Figures options) const {
    return sorted_by(options.size(), [&](int i) {
        return std::tuple(options[i].visits, options[i].reward, options[i].prior);
    });
}

std::vector<float> Rule::policy(Figures options) const {
    const bool visited = std::ranges::any_of(options, &OptionFigures::visits);
    std::vector<float> shares;
    for (const OptionFigures& option : options)
        shares.push_back(visited ? static_cast<float>(option.visits) : option.prior);
    normalise(shares);
    return shares;
}

void normalise(std::vector<float>& weights) {
    const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float& weight : weights)
        weight = total > 0 ? weight / total : 1 / static_cast<float>(weights.size());
}

void softmax_priors(std::span<Candidate> candidates) {
    const float top = std::ranges::max(candidates, {}, &Candidate::prior).prior;
    float total = 0;
    for (Candidate& candidate : candidates) {
        // Logits that are all minus infinity say nothing, and give uniform priors.
        candidate.prior = candidate.prior == top ? 1 : std::exp(candidate.prior - top);
        total += candidate.prior;
    }
    for (Candidate& candidate : candidates) candidate.prior /= total;
}

}  // namespace nomads
