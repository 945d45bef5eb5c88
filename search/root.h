// The choice that a search is asked to make, and what it has found of each option.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "../core/hash.h"
#include "graph/node.h"

namespace nomads {

using Line = std::vector<Move>;

// Sums over the simulations that began with one option, for the seat at the root.
struct Tally {
    double weight = 0;
    double wins = 0;
    double leads = 0;

    void operator+=(const Tally& other) {
        weight += other.weight;
        wins += other.wins;
        leads += other.leads;
    }
};

// One option, over all graphs and worlds.
struct OptionFigures {
    int visits = 0;
    float prior = 0;
    float reward = 0;  // the mean, or the first opinion if there are no visits
    float reward_weight = 0;
    Tally tally;
    bool searched = false;
    std::optional<Proof> proof;
    Node* proven_child = nullptr;
};

// The options are single moves, of which search finds the best, or whole turns, which it compares
// by giving each contender the same number of simulations.
class Root {
  public:
    Seat seat = 0;
    std::vector<int> contenders;

    void offer_moves(std::span<const Move> moves, bool all_legal) {
        lines_.clear();
        for (const Move move : moves) lines_.push_back({move});
        labels_.assign(moves.begin(), moves.end());
        contenders.clear();
        index_labels();
        if (all_legal) salt_ = 0;
    }

    void offer_turns(std::vector<Line> turns) {
        lines_ = std::move(turns);
        labels_.clear();
        contenders.clear();
        for (int i = 0; i < size(); ++i) {
            labels_.emplace_back(i);
            contenders.push_back(i);
        }
        index_labels();
    }

    int size() const { return static_cast<int>(lines_.size()); }
    bool compares() const { return !contenders.empty(); }
    bool contends(int index) const {
        return !compares() || std::ranges::count(contenders, index) > 0;
    }

    // Only a choice among all the legal moves shares the position's own node.
    Key key_at(Key position) const { return position ^ salt_; }

    // What the root's edges hold in place of moves.
    std::span<const Move> labels() const { return labels_; }
    int index(Move label) const { return indices_[label.id]; }
    const Line& line(int index) const { return lines_[index]; }
    const Line& line(Move label) const { return lines_[index(label)]; }

  private:
    void index_labels() {
        indices_.resize(labels_.back().id + 1);
        for (int i = 0; i < size(); ++i) indices_[labels_[i].id] = static_cast<std::uint16_t>(i);
        salt_ = mix(0, compares());
        for (const Line& line : lines_)
            for (const Move move : line) salt_ = mix(salt_, move.id, line.size());
    }

    std::vector<Line> lines_;
    std::vector<Move> labels_;  // ascending
    std::vector<std::uint16_t> indices_;
    Key salt_ = 0;
};

}  // namespace nomads
