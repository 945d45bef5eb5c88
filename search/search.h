// A search as a whole: its trees, its threads, its budget, and what it found.
#pragma once

#include <deque>
#include <limits>

#include "core/workers.h"
#include "search/evaluators.h"
#include "search/lines.h"

namespace nomads {

// Throws an Error that says what comes next, unless the view's seat is to move.
template <Game G>
void require_to_move(const G& game, const ViewOf<G>& view) {
    const Seat actor = game.actor(any_world(game, view));
    require(actor != Over, "the game is over, so there is no move to find");
    require(actor != Chance, "a chance step comes next, not a move: play it, or deal, first");
    require(actor == seat_of(view), "this is the view of seat ", seat_of(view), ", but seat ",
            actor, " moves next");
}

template <Game G>
class Search {
    using State = typename G::State;

  public:
    Search(const G& game, Settings settings, const Network* network = nullptr)
        : game_(game), settings_(std::move(settings)) {
        require(settings_.kind != Kind::Net || network != nullptr, "the net agent needs weights");
        shared_ = settings_.parallel == Parallel::Tree && settings_.threads > 1;
        const int trees = shared_ ? 1 : settings_.threads;
        const std::size_t limit = (static_cast<std::size_t>(settings_.memory) << 20) / trees;
        for (int i = 0; i < trees; ++i)
            trees_.emplace_back(limit, shared_, settings_.kind == Kind::Mcts);
        for (int i = 0; i < settings_.threads; ++i) {
            walkers_.emplace_back(game, settings_, question_, tree_of(i), shared_);
            if (settings_.kind == Kind::Net) judges_.emplace_back(game, *network);
        }
        question_.rank.resize(game.num_moves());
    }
    Search(const Search&) = delete;  // the walkers point back at it
    Search& operator=(const Search&) = delete;

    // The next search begins from nothing.
    void forget() { reusable_ = false; }

    // `truth` is for hidden=oracle alone.
    void start(const ViewOf<G>& view, Word seed, const State* truth = nullptr) {
        const Clock::time_point began = Clock::now();
        require_to_move(game_, view);
        require(settings_.hidden != Hidden::Oracle || truth != nullptr,
                "hidden=oracle looks at the true cards, so it works only inside a match");
        const bool reuse = reusable_ && seat_of(view) == seat_of(question_.view);
        reusable_ = false;
        ask(view, seed, truth);

        const int budget = settings_.simulations.value_or(MaxSimulations);
        const int threads = settings_.threads;
        bool cleared = false;
        for (int i = 0; i < threads; ++i) {
            if (i < std::ssize(trees_)) cleared = prepare_tree(i, reuse);
            walkers_[i].start(mix(seed, i + 1),
                              budget / threads + static_cast<int>(i < budget % threads), cleared);
        }
        // Without merging a key names a path from the root, and fixed worlds are drawn anew.
        reusable_ = settings_.reuse && settings_.merge && settings_.noise == 0 &&
                    settings_.selection != Selection::Gumbel && question_.worlds.empty();
        seconds_ = seconds_since(began);
    }

    // Searches for at most `slice` seconds, and returns whether the budget is spent. Where the
    // budget is in simulations, how a search is sliced does not change its result.
    bool run(Monitor& monitor, double slice = std::numeric_limits<double>::infinity()) {
        const Clock::time_point began = Clock::now();
        const double allowed =
            std::min(slice, settings_.seconds.value_or(slice + seconds_) - seconds_);
        do {
            if (shared_ && trees_[0].crowded()) trees_[0].make_room();
            run_tasks(settings_.threads, settings_.threads, monitor, [&](std::int64_t index, int) {
                work(static_cast<int>(index), monitor, began, allowed);
            });
        } while (!quotas_met() && seconds_since(began) < allowed);
        seconds_ += seconds_since(began);
        return quotas_met() || (settings_.seconds && seconds_ >= *settings_.seconds);
    }

    // For a caller that evaluates the leaves itself.
    Walker<G>& walker() { return walkers_[0]; }
    Tree& tree() { return trees_[0]; }

    std::int64_t simulations() const {
        std::int64_t total = 0;
        for (const Walker<G>& walker : walkers_) total += walker.simulations();
        return total;
    }

    Move best() const { return question_.moves[ranking(root_moves(), settings_)[0]]; }

    Result result(bool lines = true) {
        Result result = {
            .moves = move_reports(lines), .simulations = simulations(), .seconds = seconds_};
        for (const Walker<G>& walker : walkers_) {
            result.steps += walker.steps;
            result.depth = std::max(result.depth, walker.depth);
        }
        for (Tree& tree : trees_) {
            result.nodes += tree.nodes();
            result.bytes += tree.bytes();
            result.memory_limit_reached |= tree.full();
        }
        return result;
    }

  private:
    Tree& tree_of(int walker) { return trees_[shared_ ? 0 : walker]; }

    bool quotas_met() const { return std::ranges::all_of(walkers_, &Walker<G>::finished); }

    void ask(const ViewOf<G>& view, Word seed, const State* truth) {
        Rng rng(seed);
        question_.view = view;
        MoveList<G> moves;
        game_.legal_moves(any_world(game_, view), moves);
        question_.moves.assign(moves.begin(), moves.end());
        question_.noise.assign(moves.size(), 0);
        for (int i = 0; i < moves.size(); ++i) {
            question_.rank[moves[i].id] = static_cast<std::uint16_t>(i);
            if (settings_.selection == Selection::Gumbel)
                question_.noise[i] = static_cast<float>(settings_.noise) * gumbel_noise(rng);
        }
        question_.worlds.clear();
        if (HiddenGame<G> && settings_.hidden == Hidden::Oracle) question_.worlds.push_back(*truth);
        if (HiddenGame<G> && settings_.hidden == Hidden::Determinized)
            for (int i = 0; i < settings_.worlds; ++i)
                question_.worlds.push_back(sample_world(game_, view, rng));
    }

    // Keeps the tree if it knows the new root and has room to grow. Returns whether it was cleared.
    bool prepare_tree(int index, bool reuse) {
        // Simulations a second, guessed low: the table grows if there are more.
        const double rate = settings_.uses_playouts()     ? 1e5
                            : settings_.kind == Kind::Net ? 1e4
                                                          : 10;
        Tree& tree = trees_[index];
        Node* root = reuse ? tree.find(walkers_[index].root_key(0)) : nullptr;
        // A node that was made below the root may hold only a shortlist of its moves.
        const bool clear = root == nullptr || root->size != std::ssize(question_.moves) ||
                           tree.full() || tree.half_spent() || root->visits > MaxSimulations / 20;
        if (clear) tree.clear();
        const double expected =
            std::min<double>(settings_.simulations.value_or(MaxSimulations),
                             settings_.seconds.value_or(1e9) * rate * settings_.threads);
        tree.reserve(static_cast<std::size_t>(expected) / trees_.size() + question_.worlds.size() +
                     4 * static_cast<std::size_t>(settings_.threads));
        return clear;
    }

    void work(int index, Monitor& monitor, Clock::time_point began, double allowed) {
        Walker<G>& walker = walkers_[index];
        Tree& tree = tree_of(index);
        const int between_checks = judges_.empty() ? 64 : 8;
        Leaf<G> leaf;
        do {
            monitor.check();
            for (int i = 0; i < between_checks && !walker.finished(); ++i) {
                if (tree.crowded()) {
                    if (shared_) return;
                    tree.make_room();
                }
                walker.descend(leaf);
                walker.back_up(
                    leaf, judges_.empty()
                              ? evaluate_by_playout(game_, settings_.playouts, walker, leaf)
                              : evaluate_by_network(game_, judges_[index], seat_of(question_.view),
                                                    walker, leaf));
            }
        } while (!walker.finished() && seconds_since(began) < allowed);
    }

    std::vector<RootMove> root_moves() const {
        std::vector<RootMove> moves(question_.moves.size());
        std::vector<float> weights(moves.size());
        for (std::size_t i = 0; i < trees_.size(); ++i) walkers_[i].sum_roots(moves, weights);
        return moves;
    }

    std::vector<MoveReport> move_reports(bool lines) {
        std::vector<Tally> tallies(question_.moves.size());
        Tally overall;
        for (const Walker<G>& walker : walkers_)
            for (std::size_t i = 0; i < tallies.size(); ++i) {
                tallies[i] += walker.tallies[i];
                overall += walker.tallies[i];
            }
        // A copy, since reading a result must not change the search that goes on.
        std::optional<Judge<G>> judge;
        if (!judges_.empty()) judge.emplace(judges_[0]);

        const Seat seat = seat_of(question_.view);
        const State world = any_world(game_, question_.view);
        const std::vector<RootMove> moves = root_moves();
        const std::vector<float> policy = improved_policy(moves, settings_);
        std::vector<MoveReport> reports;
        for (const int i : ranking(moves, settings_)) {
            Tally tally = tallies[i];
            if (judge) {
                const Outcome opinion = judge->after(world, question_.moves[i], seat);
                tally.add(opinion, seat, walkers_[0].rewarder()(opinion, seat));
                if (tally.finished > 1) tally.shift_to(moves[i].reward, overall);
            }
            if (tally.finished == 0) tally = overall;  // an unvisited move is taken as average
            if (tally.finished == 0)
                tally = {1, moves[i].reward, outcome_of(game_, world).lead[seat]};
            const auto samples = static_cast<double>(tally.finished);
            reports.push_back({.move = question_.moves[i],
                               .visits = moves[i].visits,
                               .value = static_cast<float>(tally.wins / samples),
                               .lead = static_cast<float>(tally.leads / samples),
                               .policy = policy[i]});
            if (lines) read_line(game_, walkers_[0], trees_, judge, reports.back());
        }
        return reports;
    }

    const G& game_;
    Settings settings_;
    Question<G> question_{};
    bool shared_;
    bool reusable_ = false;
    double seconds_ = 0;
    std::deque<Tree> trees_;
    std::deque<Walker<G>> walkers_;
    std::deque<Judge<G>> judges_;
};

}  // namespace nomads
