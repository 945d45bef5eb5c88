// How the edges of a descent learn from its outcome. Each thread has a backup of its own.
#pragma once

#include "../graph/proof.h"
#include "../reward.h"
#include "../selection/rule.h"

namespace nomads {

class Backup {
  public:
    Backup(const Rule& rule, const Rewarder& rewarder, int players)
        : rule_(rule),
          rewarder_(rewarder),
          players_(players),
          deferred_(rule.shared() ? 1024 : 0) {}
    virtual ~Backup() = default;

    // Its own data lies in front of a node, and `prepare` writes it.
    virtual std::size_t bytes_before(int /*edges*/) const { return 0; }
    virtual void prepare(Node& node, std::span<const Candidate> candidates,
                         std::span<const Outcome> opinions) const = 0;

    // Brings an edge's score up to date with its visits and these rewards. With none, it steers
    // other descents away while a visit is under way.
    virtual void credit(const Step& step, std::int64_t rewards) const = 0;

    // `tally` is this thread's own, for the option that the path began with.
    virtual void back_up(const Path& path, const Outcome& outcome, Tally& tally) = 0;

    // Adds what one root knows of an option.
    virtual void read(Node& root, int edge, OptionFigures& sum) const = 0;

    // How much speaks for each edge as the mover's choice.
    virtual std::vector<float> support(Node& node) const = 0;

    // Threads that share a graph would spend their time passing its busiest cache lines back and
    // forth. So each keeps its visits to a busy edge until they are a small share of them all.
    static int visits_to_defer(Edge& edge) { return std::min(peek(edge.visits) / 16, 64); }

    void flush() {
        for (Deferred& batch : deferred_) flush(batch);
    }

  protected:
    void defer(const Step& step, std::int64_t rewards) {
        Deferred& batch = deferred_[scramble(std::bit_cast<Word>(&step.edge())) % deferred_.size()];
        if (batch.step.node != step.node || batch.step.index != step.index) flush(batch);
        batch = {step, batch.visits + 1, batch.rewards + rewards};
        if (batch.visits >= visits_to_defer(step.edge())) flush(batch);
    }

    const Rule& rule_;
    Rewarder rewarder_;
    int players_;

  private:
    struct Deferred {
        Step step;
        int visits;
        std::int64_t rewards;
    };

    void flush(Deferred& batch) const {
        if (batch.visits == 0) return;
        rule_.count_visits(*batch.step.node, batch.step.index, batch.visits);
        credit(batch.step, batch.rewards);
        batch = {};
    }

    std::vector<Deferred> deferred_;
};

}  // namespace nomads
