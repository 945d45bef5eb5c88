// Proofs (Winands, Björnsson and Saito, 2008). An ended game is exact, and so is a node whose moves
// are all exact, or one of whose moves wins by as much as the game allows. An edge has a child only
// if the move always leads there, so a chance step or a hidden card proves nothing.
#pragma once

#include <optional>
#include <tuple>

#include "../../core/playout.h"
#include "node.h"

namespace nomads {

constexpr int LargestProvenScore = 2000;

template <Game G>
constexpr int max_lead_of(const G& game) {
    if constexpr (requires { G::MaxLead; })
        return G::MaxLead;
    else if constexpr (RunTimeGame<G>)
        return std::min(game.max_lead().value_or(2 * LargestProvenScore), 2 * LargestProvenScore);
    else
        return 2 * LargestProvenScore;
}

inline bool fits_a_proof(const PerSeat<int>& scores) {
    return std::ranges::all_of(scores,
                               [](int score) { return std::abs(score) <= LargestProvenScore; });
}

// A proof holds whole numbers, so an ending with a fraction gets scores that fit none.
template <Game G>
PerSeat<int> scores_to_prove(const G& game, const typename G::State& state) {
    PerSeat<int> scores = scores_of(game, state);
    if constexpr (RunTimeGame<G>)
        if (!std::ranges::equal(scores, exact_scores(game, state)))
            scores.fill(LargestProvenScore + 1);
    return scores;
}

inline Proof proof_of(const PerSeat<int>& scores, int plies) {
    Proof proof = {{}, static_cast<std::uint16_t>(plies)};
    for (Seat seat = 0; seat < MaxSeats; ++seat)
        proof.scores[seat] = static_cast<std::int16_t>(scores[seat]);
    return proof;
}

inline std::optional<Proof> proof_of(Edge& edge) {
    Node* child = edge.certain_child();
    if (child == nullptr || !child->proven()) return std::nullopt;
    const int plies = std::min(child->proof.plies + 1 + peek(edge.forced), Node::Unproven - 1);
    return Proof{child->proof.scores, static_cast<std::uint16_t>(plies)};
}

inline Outcome exact_outcome(const Proof& proof, int players) {
    PerSeat<int> scores{};
    std::ranges::copy(proof.scores, scores.begin());
    return outcome_of(scores, players);
}

// A seat plays for points, even when it is lost. Where it does not mind, it favours the earliest
// seat, so that a proof does not depend on the order of search. Then it wins soon, and loses late.
inline auto preference(const Proof& proof, Seat seat, int players) {
    const Outcome outcome = exact_outcome(proof, players);
    return std::tuple(outcome.lead[seat], outcome.win[seat], outcome.lead,
                      outcome.lead[seat] > 0 ? -proof.plies : +proof.plies);
}

// Closes the edges whose children are proven, and proves the node if they settle it.
inline void update_proof(Node& node, int players, int max_lead, bool shared) {
    const NodeLock lock(node, shared);
    std::optional<Proof> best;
    std::int16_t choice = -1;
    bool complete = !node.shortlisted;
    for (int i = 0; i < node.size; ++i) {
        const std::optional<Proof> proof = proof_of(node.edges()[i]);
        complete &= proof.has_value();
        if (!proof) continue;
        poke(node.means()[i], Node::Closed);
        if (!best ||
            preference(*proof, node.mover, players) > preference(*best, node.mover, players)) {
            best = proof;
            choice = static_cast<std::int16_t>(i);
        }
    }
    if (!best) return;
    store_release(node.best_proven, choice);
    const bool unbeatable =
        exact_outcome(*best, players).lead[node.mover] >= static_cast<float>(max_lead);
    if ((complete || unbeatable) && !node.proven()) node.prove(*best);
}

// The edge that the mover would take among those that are proven, if any is.
inline Edge* best_proven_edge(Node& node) {
    const int index = load_acquire(node.best_proven);
    return index < 0 ? nullptr : &node.edges()[index];
}

}  // namespace nomads
