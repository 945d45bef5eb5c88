// One thread's hold on a graph: all that a descent does to nodes, with no knowledge of the game.
#pragma once

#include "graph/graph.h"
#include "graph/trace.h"
#include "methods/backup.h"

namespace nomads {

struct GameTraits {
    int players;
    float lead_scale;
    int max_lead;
    bool hidden;
};

class alignas(64) Worker {
  public:
    // A spell of work. However it ends, the visits that were deferred are counted.
    struct Shift {
        Worker& worker;
        ~Shift() { worker.backup_->flush(); }
    };

    Worker(const Settings& given, const GameTraits& game, const Root& choice, Graph& memory,
           bool shared);
    Worker(const Worker&) = delete;  // its rule points back at it
    Worker& operator=(const Worker&) = delete;

    void start(Word seed, int index);
    void graph_was_cleared();

    // Turns to the root as it now is, given the key of its position in each world.
    void take_root(std::span<const Key> positions);

    // Of simulations since the start.
    void set_quota(int quota) { quota_ = quota; }
    int quota() const { return quota_; }
    int simulations() const { return simulations_; }
    void plan_visits();

    Node* root_node() const { return roots_[0]; }
    std::span<Node* const> roots() const { return roots_; }
    bool finished() const;

    // The steps of a descent.

    void begin(Path& path);
    void leave_root(Path& path);

    // Takes the edge of the path's node that the rule chooses, or this one, and counts the visit.
    Edge& take(Path& path) { return take(path, rule_->select(*path.node, path.legality())); }

    Edge& take(Path& path, int index) {
        Node& node = *path.node;
        Edge& edge = node.edges()[index];
        // Absences are counted at once, so the visits that they are set against must be too.
        const bool deferred = shared_ && node.mover != Chance && !node.legality_varies &&
                              Backup::visits_to_defer(edge) > 1;
        path.steps.push_back({&node, index, path.last_flags(), deferred});
        path.last_mover = node.mover;
        if (!deferred) rule_->count_visits(node, index, 1);
        if (!deferred && overlapping_) backup_->credit(path.last(), 0);
        return edge;
    }

    // Tells the visits to an edge apart.
    int number_of(const Step& visit) const {
        return visit.deferred ? -simulations_ : peek(visit.edge().visits);
    }

    // Sets the path's node from its key, or else counts an arrival there.
    void look_up(Path& path);
    bool deserves_node(const Path& path) const {
        // Most of what follows a draw is never met again.
        return path.at_root() ||
               path.arrivals >= arrivals_ + int{path.last().node->mover == Chance};
    }

    // Gives the path's position a node, if there is room. Returns whether this call made it.
    bool expand(Path& path, std::span<Candidate> candidates, std::span<const Outcome> opinions,
                bool shortlisted);

    void back_up(const Path& path, const Outcome& outcome);
    std::int64_t nodes_made() const { return cursor_.nodes; }

    // Proofs.

    bool proves() const { return proves_; }
    std::int64_t endings_met() const { return endings_met_; }

    // The path has ended the game, or one of a node's moves would.
    void reach_ending(Path& path, const PerSeat<int>& scores);
    void foresee_ending(Edge& edge, const PerSeat<int>& scores);
    void update_proof(Node& node) const;

    // Records that `choices` are best play after an option, to the end of the game.
    bool prove_option(int option, std::span<const Played> choices, const Proof& proof);

    // What was found. Only one of the workers that share a graph adds what its nodes hold.
    void add_tallies(std::span<OptionFigures> sums) const;
    void add_roots(std::span<OptionFigures> sums) const;
    void complete(std::span<OptionFigures> sums) const;
    std::vector<OptionFigures> figures() const;
    std::vector<int> ranking(Rule::Figures options) const;

    Rule& rule() const { return *rule_; }
    const Backup& backup() const { return *backup_; }
    const Trace& trace() const { return trace_; }
    bool edges_hold_wins() const {
        return settings.kind == Kind::Net || settings.reward == Reward::Win;
    }
    int players() const { return game_.players; }

    const Settings& settings;
    const Root& root;
    Graph& graph;
    const Rewarder rewarder;
    Rng rng{0};
    std::int64_t moves_played = 0;
    int depth = 0;

  private:
    Node* make_node(const Node& header, std::span<const Candidate> candidates,
                    std::size_t bytes_before);
    Node* ending(const PerSeat<int>& scores);
    void link(const Path& path) const;
    int least_visited_contender(Node& node) const;
    bool settled() const;

    GameTraits game_;
    std::unique_ptr<Rule> rule_;
    std::unique_ptr<Backup> backup_;
    bool shared_;
    bool overlapping_;  // another descent may begin before this one is backed up
    bool proves_;
    int arrivals_;

    Graph::Cursor cursor_;
    std::vector<Key> root_keys_;  // one for each world
    std::vector<Node*> roots_;
    std::vector<Tally> tallies_;
    Word seed_ = 0;
    Word chance_seed_ = 0;
    int quota_ = 0;
    int simulations_ = 0;
    int descents_ = 0;
    int first_world_ = 0;
    std::int64_t endings_met_ = 0;
    Trace trace_;
};

}  // namespace nomads
