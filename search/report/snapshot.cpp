#include "snapshot.h"

#include <limits>

namespace nomads {
namespace {

class TreeWriter {
    using Workers = std::span<const Worker* const>;  // those of one graph

  public:
    void add_root(Workers all, std::span<const MoveReport> moves) {
        const bool shared = &all.front()->graph == &all.back()->graph;
        const std::size_t per_graph = shared ? all.size() : 1;
        int visits = 0;
        for (const MoveReport& report : moves) {
            float prior = 0;
            for (std::size_t first = 0; first < all.size(); first += per_graph)
                for (Node* root : all[first]->roots())
                    if (root != nullptr) {
                        Edge& edge =
                            *std::ranges::find(root->all_edges(), report.move, &Edge::move);
                        add_children(edge, all.subspan(first, per_graph));
                        prior = edge.prior;
                    }
            end_edge(report.move, report.visits, prior, report.value, report.proven);
            visits += report.visits;
        }
        end_node(all[0]->root.seat, visits);
    }

    Tree finish() && {
        // NOLINTNEXTLINE(modernize-loop-convert): the queue grows
        for (std::size_t i = 0; i < queue_.size(); ++i)
            add_node(*queue_[i].first, queue_[i].second);
        return std::move(tree_);
    }

  private:
    void add_node(Node& node, Workers workers) {
        for (int i = 0; i < node.size; ++i) {
            Edge& edge = node.edges()[i];
            if (edge.visits == 0 && edge.child == nullptr) continue;
            const Trace::Sums traced = add_children(edge, workers);
            const std::optional<Proof> proof = proof_of(edge);
            const float value = proof ? exact_outcome(*proof, workers[0]->players()).win[node.mover]
                                      : estimate(node, i, *workers[0], traced);
            end_edge(edge.move, edge.visits, edge.prior, value, proof.has_value());
        }
        end_node(node.mover, node.visits);
    }

    // No share of the win can be told from a mean reward, which is all that an earlier search with
    // no trace may have left.
    static float estimate(Node& node, int edge, const Worker& worker, Trace::Sums traced) {
        if (traced.samples > 0) return static_cast<float>(traced.wins / traced.samples);
        if (!worker.edges_hold_wins()) return std::numeric_limits<float>::quiet_NaN();
        OptionFigures own;
        worker.backup().read(node, edge, own);
        return own.tally.weight > 0 ? static_cast<float>(own.tally.wins / own.tally.weight)
                                    : own.reward;
    }

    Trace::Sums add_children(Edge& edge, Workers workers) {
        Trace::Sums traced;
        found_.clear();
        for (const Worker* worker : workers) worker->trace().read(edge, traced, found_);
        if (edge.child != nullptr) found_.assign(1, edge.child);

        std::vector<std::int32_t>& children = tree_.children;
        const auto before = std::ssize(children);
        for (Node* child : found_)
            if (child->mover >= 0) children.push_back(number_of(*child, workers));
        std::sort(children.begin() + before, children.end());
        children.erase(std::unique(children.begin() + before, children.end()), children.end());
        return traced;
    }

    int number_of(Node& node, Workers workers) {
        int& number = numbers_[scramble(std::bit_cast<std::uintptr_t>(&node))];
        if (number == 0) {
            queue_.emplace_back(&node, workers);
            number = static_cast<int>(queue_.size());
        }
        return number;
    }

    void end_edge(Move move, int visits, float prior, float value, bool proven) {
        tree_.edges.push_back(
            {visits, prior, value, static_cast<int>(tree_.children.size()), move.id, proven});
    }

    void end_node(Seat player, int visits) {
        tree_.nodes.push_back({player, visits, static_cast<int>(tree_.edges.size())});
    }

    Tree tree_;
    std::vector<std::pair<Node*, Workers>> queue_;  // of the nodes from number 1 on
    KeyMap<int> numbers_;
    std::vector<Node*> found_;
};

}  // namespace

Tree snapshot(std::span<const Worker* const> workers, std::span<const MoveReport> moves) {
    TreeWriter writer;
    writer.add_root(workers, moves);
    return std::move(writer).finish();
}

}  // namespace nomads
