#include "trace.h"

#include "../../core/hash.h"

namespace nomads {
namespace {

Key key_of_edge(const Edge& edge) { return scramble(std::bit_cast<std::uintptr_t>(&edge)); }

}  // namespace

void Trace::add(const Path& path, const Outcome* outcome) {
    Node* below = path.node;
    for (int depth = path.steps.size() - 1; depth >= 0; --depth) {
        const Step& step = path.steps[depth];
        if (step.node->mover == Chance) continue;
        const Key key = key_of_edge(step.edge());
        if (outcome != nullptr) {
            Record& record = records_[key];
            record.wins += outcome->win[step.node->mover];
            ++record.samples;
        }
        if (below != nullptr && step.edge().certain_child() == nullptr &&
            !std::exchange(linked_[mix(key, std::bit_cast<std::uintptr_t>(below))], true)) {
            const int link = static_cast<int>(links_.size());
            links_.push_back({below, std::exchange(records_[key].last_link, link)});
        }
        below = step.node;
    }
}

void Trace::read(const Edge& edge, Sums& sums, std::vector<Node*>& children) const {
    const Record record = records_.get(key_of_edge(edge));
    sums.wins += record.wins;
    sums.samples += record.samples;
    for (int link = record.last_link; link >= 0; link = links_[link].earlier)
        children.push_back(links_[link].child);
}

}  // namespace nomads
