// What a snapshot needs and search itself does not keep: where an edge has led when a draw or a
// hidden card lay between, and how often its mover won. A worker keeps one only when asked.
#pragma once

#include "../../core/playout.h"
#include "key_map.h"
#include "path.h"

namespace nomads {

class Trace {
  public:
    struct Sums {
        double wins = 0;
        int samples = 0;
    };

    // Wins are counted only if there is an outcome.
    void add(const Path& path, const Outcome* outcome);

    // Adds what it knows of an edge.
    void read(const Edge& edge, Sums& sums, std::vector<Node*>& children) const;

  private:
    struct Record {
        double wins = 0;
        int samples = 0;
        int last_link = -1;
    };
    struct Link {
        Node* child;
        int earlier;  // of the same edge
    };

    KeyMap<Record> records_;
    KeyMap<bool> linked_;
    std::vector<Link> links_;
};

}  // namespace nomads
