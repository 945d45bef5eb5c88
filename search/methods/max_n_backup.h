// For estimates, such as a network's: max-n (Luckhardt and Irani, 1986) on a graph. A node holds
// every seat's win and lead, worked out afresh from its children. So trying a poor move costs the
// line above it nothing, and two ways into one position agree. Only what chance and hidden cards
// decide is averaged. docs/search.md has a picture.
//
// A node is worked out again whenever the child that it visits has moved by 0.002 in reward, or has
// had an eighth more visits. A rival's move is valued in the first world that allows it.
#pragma once

#include "backup.h"

namespace nomads {

class MaxNBackup final : public Backup {
  public:
    using Backup::Backup;

    std::size_t bytes_before(int edges) const override;

    // `opinions` has one for each candidate, and last that of the position itself, which counts
    // only where luck decides what follows.
    void prepare(Node& node, std::span<const Candidate> candidates,
                 std::span<const Outcome> opinions) const override;
    void credit(const Step& step, std::int64_t rewards) const override;
    void back_up(const Path& path, const Outcome& outcome, Tally& tally) override;
    void read(Node& root, int edge, OptionFigures& sum) const override;
    std::vector<float> support(Node& node) const override;

    // What a node of these candidates would be worth, before any visit.
    Outcome first_value(std::span<const Candidate> candidates,
                        std::span<const Outcome> opinions) const;

    // A move has no opinion and no prior until some world allows it, and its turn has come.
    static bool is_valued(Node& node, int edge) { return peek(node.edges()[edge].prior) > 0; }
    void give_value(Node& node, int edge, const Outcome& opinion, float temperature) const;

  private:
    bool is_news(const Step& step, Node* reached, const std::optional<Outcome>& outcome) const;
    void learn(const Step& step, Node* reached, const Outcome& outcome) const;
    void refresh(Node& node) const;
    void set_estimate(Node& node, int edge, const Outcome& outcome) const;
};

}  // namespace nomads
