// How a search with a network backs up. Its leaves are estimates, not noisy playouts, so a node is
// worth its best edge, and trying a poor move costs the line above it nothing. Only what chance and
// hidden cards decide is averaged.
#pragma once

#include "search/selection.h"

namespace nomads {

// What may differ between two visits to an edge.
enum class Doubt : std::uint8_t { None, HiddenCards, Draws };

// One edge of a descent.
struct Step {
    Node* node;
    int edge;
    float best_other;  // the highest mean of the node's other moves that are legal in this world
    Doubt doubt;
};

inline float best_other_mean(Node& node, int index, auto is_legal) {
    float best = 0;
    for (int i = 0; i < node.size; ++i)
        if (i != index && is_legal(node.edges()[i].move))
            best = std::max(best, peek(node.means()[i]));
    return best;
}

// Notes where an edge has led. Returns whether it has always led there.
inline bool always_leads_to(Edge& edge, Key key) {
    constexpr std::uint16_t Unseen = 0;
    constexpr std::uint16_t Several = 1;
    const auto sequel = static_cast<std::uint16_t>((key >> 16) | 2);
    const std::uint16_t before = peek(edge.sequel);
    const bool same = before == Unseen || before == sequel;
    poke(edge.sequel, same ? sequel : Several);
    return same;
}

// The share of its mean that an edge's latest visit takes. The network's first opinion has already
// averaged over the luck, so it is worth a few lucky or unlucky samples.
inline float weight_of_visit(Doubt doubt, int visits) {
    if (doubt == Doubt::None) return 1;
    const int first_opinion = doubt == Doubt::Draws ? 3 : 2;
    return 1 / static_cast<float>(visits + first_opinion);
}

inline void back_up_minimax(const Selector& selector, std::span<const Step> path,
                            std::span<float> rewards) {
    for (auto step = path.rbegin(); step != path.rend(); ++step) {
        Node& node = *step->node;
        float& own = rewards[node.mover];
        const float weight = weight_of_visit(step->doubt, peek(node.edges()[step->edge].visits));
        const float best =
            std::max(selector.revise(node, step->edge, own, weight), step->best_other);

        // An edge keeps only its mover's mean. The others are taken to pay evenly for the gain.
        const float cost = (best - own) / static_cast<float>(rewards.size() - 1);
        for (float& reward : rewards) reward = std::clamp(reward - cost, 0.0F, 1.0F);
        own = best;
    }
}

}  // namespace nomads
