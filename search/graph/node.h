// A decision in the search graph. Statistics live on its edges, so that a position reached by many
// move orders is one node, and each parent still counts its own visits.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <thread>

#include "../../core/types.h"
#include "atomics.h"

namespace nomads {

struct Node;

// Rewards are summed in fixed point: a float sum stalls at 2^24, and cannot be added atomically.
constexpr float RewardUnit = 0x1p24F;

// How the game ends if every seat plays its best from here.
struct Proof {
    PerSeat<std::int16_t> scores;
    std::uint16_t plies;  // no fewer than the winner needs
};

struct Edge {
    std::int64_t sum;  // what the backup adds up, in units of 1 / RewardUnit
    Node* child;       // set only if this move always leads there
    std::int32_t visits;
    std::int32_t absences;  // visits to the node in worlds where this move was not legal
    float prior;
    Move move;
    std::uint16_t forced;  // moves on the way to the child

    Node* certain_child() { return load_acquire(child); }
};

// In memory: the backup's own data, this header, the edges' means, their bonuses, the edges, and
// the selection rule's own data. An edge scores mean + exploration_scale * bonus, and backing up
// keeps those three current. So choosing takes a multiplication and an addition for each four
// edges.
struct alignas(32) Node {
    static constexpr int Lanes = 8;
    static constexpr std::uint16_t Unproven = 0xffff;

    // Means that stand for no reward, but put an edge first or last.
    static constexpr float Untried = 1e30F;
    static constexpr float Closed = -1e30F;  // it is proven, so a visit would teach nothing

    std::int32_t visits = 0;
    float exploration_scale = 0;
    std::uint32_t salt = 0;  // from its key
    Proof proof = {{}, Unproven};
    std::uint16_t size = 0;
    std::int16_t best_proven = -1;  // the mover's choice among the closed edges
    std::int8_t mover = Over;
    bool legality_varies = false;  // from world to world
    bool shortlisted = false;      // it lacks some legal moves
    bool locked = false;

    static constexpr std::size_t padded(int edges) { return (edges + Lanes - 1) & -Lanes; }
    static constexpr std::size_t bytes(int edges) {
        return sizeof(Node) + 2 * padded(edges) * sizeof(float) + edges * sizeof(Edge);
    }

    float* means() { return reinterpret_cast<float*>(this + 1); }
    float* bonuses() { return means() + padded(size); }
    Edge* edges() { return reinterpret_cast<Edge*>(bonuses() + padded(size)); }
    std::span<Edge> all_edges() { return {edges(), size}; }

    bool closed(int edge) { return peek(means()[edge]) < 0; }

    // The proof may be read once this is true, and never changes.
    bool proven() { return load_acquire(proof.plies) != Unproven; }
    void prove(const Proof& found) {
        proof.scores = found.scores;
        store_release(proof.plies, found.plies);
    }

    // Positive floats order as their bits do. With the index in place of the last few bits, one
    // maximum over integers finds the best edge, with no branch to mispredict.
    int best_edge(bool shared) {
        const int index_mask = static_cast<int>(std::bit_ceil(padded(size))) - 1;
        const float weight = peek(exploration_scale);
        if (shared) {
            int best = 0;
            for (int i = 0; i < size; ++i) {
                const float score = peek(means()[i]) + weight * peek(bonuses()[i]);
                best = std::max(best, (std::bit_cast<int>(score) & ~index_mask) | i);
            }
            return best & index_mask;
        }

        // Four lanes suit every processor, and the last step of a wider maximum costs what it
        // saves.
        using Floats = float __attribute__((vector_size(16), may_alias));
        using Ints = int __attribute__((vector_size(16)));
        const auto larger = [](Ints a, Ints b) { return a > b ? a : b; };
        const auto* mean = reinterpret_cast<const Floats*>(means());
        const auto* bonus = reinterpret_cast<const Floats*>(bonuses());
        const auto tagged = [&](int i) {
            const auto score = std::bit_cast<Ints>(mean[i] + weight * bonus[i]);
            return (score & ~index_mask) | (Ints{0, 1, 2, 3} + 4 * i);
        };
        Ints best = larger(tagged(0), tagged(1));
        for (int i = 2; 4 * i < size; i += 2) best = larger(best, larger(tagged(i), tagged(i + 1)));
        best = larger(best, __builtin_shufflevector(best, best, 2, 3, 0, 1));
        best = larger(best, __builtin_shufflevector(best, best, 1, 0, 3, 2));
        return best[0] & index_mask;
    }
};

static_assert(sizeof(Node) == 32 && sizeof(Edge) == 32);

// For the updates of a shared node that are more than one addition.
class NodeLock {
  public:
    NodeLock(Node& node, bool shared) : flag_(shared ? &node.locked : nullptr) {
        while (shared && test_and_set(*flag_)) std::this_thread::yield();
    }
    ~NodeLock() {
        if (flag_ != nullptr) store_release(*flag_, false);
    }
    NodeLock(const NodeLock&) = delete;
    NodeLock& operator=(const NodeLock&) = delete;

  private:
    bool* flag_;
};

}  // namespace nomads
