// How the edges of a descent learn from its outcome.
#pragma once

#include "search/graph/proof.h"
#include "search/reward.h"
#include "search/selection/rule.h"

namespace nomads {

class Backup {
  public:
    Backup(const Rule& rule, const Rewarder& rewarder, int players)
        : rule_(rule), rewarder_(rewarder), players_(players) {}
    virtual ~Backup() = default;

    // Its own data lies in front of a node, and `prepare` writes it.
    virtual std::size_t bytes_before(int /*edges*/) const { return 0; }
    virtual void prepare(Node& node, std::span<const Candidate> candidates,
                         std::span<const Outcome> opinions) const = 0;

    // Steers other descents away from an edge while this one is under way.
    virtual void hold(const Step& step) const = 0;

    // `tally` is this thread's own, for the option that the path began with.
    virtual void back_up(const Path& path, const Outcome& outcome, Tally& tally) const = 0;

    // Adds what one root knows of an option.
    virtual void read(Node& root, int edge, OptionFigures& sum) const = 0;

    // How much speaks for each edge as the mover's choice.
    virtual std::vector<float> support(Node& node) const = 0;

  protected:
    const Rule& rule_;
    Rewarder rewarder_;
    int players_;
};

}  // namespace nomads
