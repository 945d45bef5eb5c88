// A search as a whole: its graphs, its threads, its budget, and what it found.
#pragma once

#include "../core/workers.h"
#include "budget.h"
#include "descent.h"
#include "endgame.h"
#include "methods/network.h"
#include "methods/playouts.h"
#include "report/snapshot.h"
#include "report/turns.h"
#include "worlds/fixed_deals.h"
#include "worlds/multiple_observer.h"
#include "worlds/open.h"
#include "worlds/single_observer.h"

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
std::unique_ptr<Worlds<G>> make_worlds(const G& game, const Settings& settings) {
    if constexpr (!HiddenGame<G>)
        return std::make_unique<OpenWorld<G>>(game, settings);
    else if (!hides(game))
        return std::make_unique<OpenWorld<G>>(game, settings);
    else if (settings.hidden == Hidden::SingleObserver)
        return std::make_unique<SingleObserver<G>>(game, settings);
    else if (settings.hidden == Hidden::MultipleObserver)
        return std::make_unique<MultipleObserver<G>>(game, settings);
    else
        return std::make_unique<FixedDeals<G>>(game, settings);
}

template <Game G>
class Search {
    using State = typename G::State;

  public:
    using MakeMethod = std::function<std::unique_ptr<Method<G>>(const Worlds<G>&, Worker&)>;

    Search(const G& game, Settings settings, const MakeMethod& make_method)
        : game_(game), settings_(std::move(settings)), worlds_(make_worlds(game, settings_)) {
        focus_on(settings_.focus);
        const int threads = settings_.threads = threads_for<G>(useful_threads(settings_));
        shared_ = settings_.parallel == Parallel::Tree && threads > 1;
        const int graphs = shared_ ? 1 : threads;
        const std::size_t limit = (static_cast<std::size_t>(settings_.memory) << 20) / graphs;
        for (int i = 0; i < graphs; ++i)
            graphs_.emplace_back(limit, shared_, settings_.kind == Kind::Mcts);
        for (int i = 0; i < threads; ++i)
            threads_.emplace_back(*this, graphs_[i % graphs], make_method);
    }

    Search(const G& game, const Settings& settings, const Network* network = nullptr)
        : Search(game, settings,
                 [&](const Worlds<G>& worlds, Worker& worker) -> std::unique_ptr<Method<G>> {
                     if (settings.kind != Kind::Net)
                         return std::make_unique<PlayoutMethod<G>>(worlds, worker);
                     require(network != nullptr, "the net agent needs weights");
                     return std::make_unique<NetworkMethod<G>>(worlds, worker,
                                                               NetworkEvaluator<G>(game, *network));
                 }) {}

    Search(const Search&) = delete;  // its threads point back at it
    Search& operator=(const Search&) = delete;

    // The next search begins from nothing.
    void forget() { reusable_ = false; }

    // For the searches from the next one on.
    void focus_on(const Focus& focus) {
        require(focus.turns >= 0 && focus.turns <= MaxTurns, "turns must be from 1 to ", MaxTurns);
        require(focus.turns == 0 || !focus.tree,
                "a search for whole turns changes its root midway, so it has no tree to show");
        settings_.focus = focus;
    }

    // `truth` is for hidden=oracle alone.
    void start(const ViewOf<G>& view, Word seed, const State* truth = nullptr) {
        const Clock::time_point began = Clock::now();
        require_to_move(game_, view);
        const bool oracle = settings_.hidden == Hidden::Oracle;
        require(!oracle || truth != nullptr,
                "hidden=oracle looks at the true cards, so it works only inside a match");
        const bool uniform = settings_.focus.belief.empty();
        const bool reuse =
            std::exchange(reusable_, false) && seat_of(view) == root_.seat && uniform;
        Rng rng(seed);
        worlds_->believe(settings_.focus.belief, view);
        worlds_->start(view, oracle ? truth : nullptr, rng);
        offer_moves();

        for (Graph& graph : graphs_) prepare(graph, reuse);
        for (int i = 0; Thread & thread : threads_) {
            thread.endgame.start(i < std::ssize(graphs_));
            thread.worker.start(seed, i++);
        }
        begin(Stage::Free);
        reused_ = 0;
        for (std::size_t i = 0; i < graphs_.size(); ++i)
            if (const Node* root = threads_[i].worker.root_node()) reused_ += root->visits;
        // Without merging a key names a path from the root.
        reusable_ = settings_.reuse && settings_.merge && settings_.noise == 0 && uniform &&
                    !info_of(settings_.selection).plans_ahead && worlds_->fixed_count() == 0;
        seconds_ = seconds_since(began);
    }

    // Searches for about `slice` seconds, or until leaves wait for the caller, and returns whether
    // the search is over. With a budget in simulations, slices do not change the result.
    bool run(Monitor& monitor, double slice = std::numeric_limits<double>::infinity()) {
        const double pause = seconds_ + slice;
        while (stage_ != Stage::Done) {
            const double deadline = Allowance(settings_, stage_).seconds;
            if (!stage_is_over(deadline)) run_threads(monitor, std::min(pause, deadline), deadline);
            if (threads_[0].method->waiting()) break;
            if (stage_is_over(deadline)) next_stage();
            if (seconds_ >= pause) break;
        }
        return stage_ == Stage::Done;
    }

    // For a caller whose own time counts too.
    void set_seconds(double spent) { seconds_ = spent; }

    std::int64_t simulations() const {
        std::int64_t total = 0;
        for (const Thread& thread : threads_) total += thread.worker.simulations();
        return total;
    }

    Move best() const { return root_.line(first_worker().ranking(figures())[0]).front(); }

    Result result(bool lines = true) {
        const int wanted = settings_.focus.turns;
        Findings moves = findings(lines || wanted > 0);
        Findings turns = wanted > 0 ? moves : Findings{};
        if (root_.compares()) reconcile(moves = free_moves_, turns, wanted);
        keep_different(turns, wanted);
        Result result = {.moves = {moves.begin(), moves.end()},
                         .simulations = simulations(),
                         .seconds = seconds_,
                         .turns = {turns.begin(), turns.end()},
                         .threads = settings_.threads,
                         .reused = reused_};
        for (const Thread& thread : threads_) {
            result.steps += thread.worker.moves_played;
            result.nodes += thread.worker.nodes_made();
            result.depth = std::max(result.depth, thread.worker.depth);
        }
        for (Graph& graph : graphs_) {
            result.bytes += graph.bytes();
            result.memory_limit_reached |= graph.full();
        }
        if (settings_.focus.tree) result.tree = snapshot(workers(), result.moves);
        return result;
    }

  private:
    struct Thread {
        Thread(Search& search, Graph& graph, const MakeMethod& make_method)
            : worker(search.settings_,
                     {search.game_.players(), about_of(search.game_).lead_scale,
                      max_lead_of(search.game_), hides(search.game_)},
                     search.root_, graph, search.shared_),
              method(make_method(*search.worlds_, worker)),
              descent(*search.worlds_, *method, worker),
              endgame(*search.worlds_, worker) {}

        Worker worker;
        std::unique_ptr<Method<G>> method;
        Descent<G> descent;
        Endgame<G> endgame;
    };

    const Worker& first_worker() const { return threads_[0].worker; }

    std::vector<const Worker*> workers() const {
        std::vector<const Worker*> all;
        all.reserve(threads_.size());
        for (const Thread& thread : threads_) all.push_back(&thread.worker);
        return all;
    }

    // The root.

    void offer_moves() {
        Leaf<G> leaf;
        root_positions_.clear();
        for (leaf.world = 0; leaf.world < std::max(1, worlds_->fixed_count()); ++leaf.world) {
            Rng rng(0);
            worlds_->sample(leaf, rng);
            root_positions_.push_back(worlds_->key_of(leaf));
        }
        worlds_->list_moves(leaf);
        const std::vector<Move>& chosen = settings_.focus.moves;
        for (const Move move : chosen)
            if (!leaf.moves.contains(move))
                fail(move.id < game_.num_ids() ? game_.name(move) : concat("move ", move.id),
                     " is not legal here");
        std::vector<Move> moves(leaf.moves.begin(), leaf.moves.end());
        if (!chosen.empty())
            std::erase_if(moves, [&](Move move) { return std::ranges::count(chosen, move) == 0; });
        root_.seat = worlds_->seat();
        root_.offer_moves(moves, std::ssize(moves) == leaf.moves.size());
    }

    void clear(Graph& graph) {
        graph.clear();
        for (Thread& thread : threads_)
            if (&thread.worker.graph == &graph) thread.worker.graph_was_cleared();
    }

    // Keeps the graph if it knows the new root and has room to grow.
    void prepare(Graph& graph, bool reuse) {
        // Simulations a second, guessed low: the table grows if there are more.
        const double rate = settings_.uses_playouts()     ? 1e5
                            : settings_.kind == Kind::Net ? 1e4
                                                          : 10;
        Node* known = reuse ? graph.find(root_positions_[0]) : nullptr;
        if (known == nullptr || graph.half_spent() || known->visits > MaxSimulations / 20)
            clear(graph);
        const double expected =
            std::min<double>(settings_.simulations.value_or(MaxSimulations),
                             settings_.seconds.value_or(1e9) * rate * settings_.threads);
        graph.reserve(static_cast<std::size_t>(expected) / graphs_.size() + worlds_->fixed_count() +
                      4 * threads_.size());
    }

    // The stages.

    void begin(Stage stage) {
        stage_ = stage;
        for (int i = 0; Thread & thread : threads_) {
            thread.worker.set_quota(Allowance(settings_, stage).quota(i++, settings_.threads));
            if (stage != Stage::Narrow) thread.worker.take_root(root_positions_);
            if (stage == Stage::Free) thread.worker.plan_visits();
            thread.endgame.take_root();
        }
    }

    bool stage_is_over(double deadline) const {
        if (seconds_ >= deadline && first_worker().root_node() != nullptr) return true;
        return std::ranges::all_of(threads_, [](const Thread& thread) {
            return thread.worker.finished() && thread.endgame.concluded();
        });
    }

    void next_stage() {
        const int turns = settings_.focus.turns;
        if (turns == 0 || stage_ == Stage::Narrow) {
            stage_ = Stage::Done;
        } else if (stage_ == Stage::Free) {
            free_moves_ = findings(true);
            LineReader<G> lines = reader();
            root_.offer_turns(likely_turns(lines, free_moves_, 2 * turns));
            for (Graph& graph : graphs_)
                if (graph.half_spent()) clear(graph);
            begin(Stage::Wide);
        } else {
            root_.contenders = first_worker().ranking(figures());
            root_.contenders.resize(std::min(turns, root_.size()));
            begin(Stage::Narrow);
        }
    }

    // The threads. Times are in seconds of this search.

    void run_threads(Monitor& monitor, double pause, double deadline) {
        const Clock::time_point began = Clock::now();
        const auto is_past = [&](double time) {
            monitor.check();
            return seconds_ + seconds_since(began) >= time;
        };
        if (shared_ && graphs_[0].crowded()) graphs_[0].make_room();
        run_tasks(settings_.threads, settings_.threads, monitor, [&](std::int64_t index, int) {
            const Worker::Shift shift = {threads_[index].worker};
            work(
                threads_[index], [&] { return is_past(pause); }, [&] { return is_past(deadline); });
        });
        seconds_ += seconds_since(began);
    }

    void work(Thread& thread, const std::function<bool()>& should_pause,
              const std::function<bool()>& late) {
        auto& [worker, method, descent, endgame] = thread;
        const int between_checks = RunTimeGame<G> ? 1 : settings_.uses_playouts() ? 64 : 8;
        for (int done = 1, next_check = 1; !worker.finished() && method->can_take_more(); ++done) {
            if (worker.graph.crowded()) {
                if (shared_) return;
                worker.graph.make_room();
            }
            descent.simulate();
            endgame.keep_up(late);
            if (done < next_check) continue;
            if (should_pause()) return;
            next_check = done + std::min(done, between_checks);
            if (next_check > MaxSimulations / 2) return;
        }
        if (worker.finished() && !method->waiting()) endgame.conclude(late);
    }

    // What was found.

    std::vector<OptionFigures> figures() const {
        std::vector<OptionFigures> sums(root_.size());
        for (const Thread& thread : threads_) thread.worker.add_tallies(sums);
        for (std::size_t i = 0; i < graphs_.size(); ++i) threads_[i].worker.add_roots(sums);
        first_worker().complete(sums);
        return sums;
    }

    LineReader<G> reader() {
        return {*worlds_, *threads_[0].method, first_worker().backup(), graphs_};
    }

    Findings findings(bool lines) {
        const std::vector<OptionFigures> options = figures();
        const std::vector<int> order = first_worker().ranking(options);
        const Outcome now = outcome_of(game_, any_world(game_, worlds_->view()));
        Findings found = findings_of(root_, options, order, {1, 0, now.lead[root_.seat]});
        if (!root_.compares()) set_policy(found, first_worker().rule().policy(options), order);
        if (!lines) return found;
        LineReader<G> line_reader = reader();
        for (std::size_t i = 0; i < found.size(); ++i)
            found[i].turn_end =
                line_reader.read(root_.line(order[i]), options[order[i]].proven_child, found[i]);
        if (settings_.merge) share_figures(found);
        return found;
    }

    const G& game_;
    Settings settings_;
    std::unique_ptr<Worlds<G>> worlds_;
    Root root_;
    std::vector<Key> root_positions_;  // one for each world
    std::deque<Graph> graphs_;
    std::deque<Thread> threads_;
    Findings free_moves_;  // as the first stage left them
    Stage stage_ = Stage::Done;
    bool shared_ = false;
    bool reusable_ = false;
    std::int64_t reused_ = 0;
    double seconds_ = 0;
};

}  // namespace nomads
