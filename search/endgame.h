// Near the end of a game, alpha-beta proves far more than simulations can. It takes the root's
// options in turn, between simulations, and earns its time by how often those meet an ending. That
// is counted, not timed, so a seed still fixes the result. Finding the shortest way to a proven
// result may take up to 100 positions for each simulation of the budget, or 3 with run-time rules.
#pragma once

#include "alpha_beta.h"
#include "worker.h"
#include "worlds/worlds.h"

namespace nomads {

// Hidden cards prove nothing.
template <Game G>
class Endgame {
  public:
    Endgame(const Worlds<G>& /*worlds*/, Worker& /*worker*/) {}
    void start(bool /*active*/) {}
    void take_root() {}
    void keep_up(const std::function<bool()>& /*late*/) {}
    void conclude(const std::function<bool()>& /*late*/) {}
    bool concluded() const { return true; }
};

template <Game G>
requires(!HiddenGame<G> || RunTimeGame<G>) class Endgame<G> {
    using Solver = AlphaBeta<G>;

  public:
    Endgame(const Worlds<G>& worlds, Worker& worker)
        : worlds_(worlds), worker_(worker), solver_(worlds.game, worker.graph) {}

    void start(bool active) {
        active_ = active && worker_.proves();
        next_attempt_ = ShortestPause;
        solver_.start();
    }

    void take_root() {
        task_.reset();
        concluded_ = false;
    }

    // After each simulation.
    void keep_up(const std::function<bool()>& late) {
        if (worker_.simulations() < next_attempt_) return;
        next_attempt_ += std::clamp(worker_.simulations() / 8, ShortestPause, LongestPause);
        solve_options(late);
    }

    // After the last.
    void conclude(const std::function<bool()>& late) {
        if (std::exchange(concluded_, true)) return;
        solve_options(late);
        if (usable() && worker_.root_node()->proven()) find_shortest_win(late);
    }
    bool concluded() const { return concluded_; }

  private:
    static constexpr int ShortestPause = 64;  // in simulations
    static constexpr int LongestPause = 4096;
    static constexpr std::int64_t LeastAttempt = 1000;  // in positions
    static constexpr std::int64_t LeastToShorten = 100'000;
    // With run-time rules a position is copied and asked for its key, so a few cost a simulation.
    static constexpr std::int64_t MostPerSimulation = RunTimeGame<G> ? 3 : 100;
    static constexpr double Eagerness = 1000;  // times the square of the endings met a simulation

    struct Task {
        int option;
        int guess;  // of seat 0's lead. It is kept, or the next attempt would ask another question
    };

    bool usable() const { return active_ && !solver_.hopeless() && worker_.root_node() != nullptr; }
    int sign() const { return worker_.root.seat == 0 ? 1 : -1; }

    std::int64_t earned() const {
        const auto simulations = static_cast<double>(std::max(worker_.simulations(), 1));
        const double share = static_cast<double>(worker_.endings_met()) / simulations;
        return static_cast<std::int64_t>(
            simulations * std::min<double>(MostPerSimulation, Eagerness * share * share));
    }

    typename G::State after(int option) const {
        typename G::State state = any_world(worlds_.game, worlds_.view());
        for (const Move move : worker_.root.line(option)) worlds_.game.play(state, move);
        return state;
    }

    std::optional<Task> next_task() const {
        const Root& root = worker_.root;
        if (!root.compares() && worker_.root_node()->proven()) return std::nullopt;
        const std::vector<OptionFigures> options = worker_.figures();
        if (task_ && !options[task_->option].proof) return task_;
        for (const int i : worker_.ranking(options))
            if (const Tally& tally = options[i].tally; !options[i].proof && root.contends(i))
                return Task{i, sign() * static_cast<int>(std::lround(tally.leads /
                                                                     std::max(tally.weight, 1.0)))};
        return std::nullopt;
    }

    void solve_options(const std::function<bool()>& late) {
        if (!usable() || earned() < solver_.positions() + LeastAttempt) return;
        solver_.allow(earned(), late);
        while ((task_ = next_task())) {
            const typename G::State state = after(task_->option);
            if (!record(task_->option, state, solver_.solve_lead(state, task_->guess))) return;
        }
    }

    // Proofs so far give the lead, but not always the fewest moves to it, nor a loser the most.
    void find_shortest_win(const std::function<bool()>& late) {
        const std::vector<OptionFigures> options = worker_.figures();
        const std::vector<int> order = worker_.ranking(options);
        const OptionFigures& best = options[order[0]];
        const auto lead = static_cast<int>(best.tally.leads);
        if (!best.proof || best.proof->plies == 1 || lead == 0) return;

        // Where a win ends the game, hurrying is all that is left to play for.
        const std::int64_t all = MostPerSimulation * worker_.quota();
        const std::int64_t more = std::max(solver_.positions(), LeastToShorten);
        solver_.allow(
            lead == max_lead_of(worlds_.game) ? all : std::min(solver_.positions() + more, all),
            late);
        // The proofs bound the depth. Without that, each question would be the whole game's.
        int plies = 0;
        for (const OptionFigures& option : options)
            if (option.proof) plies = std::max<int>(plies, option.proof->plies);
        typename Solver::Range range = Solver::within(sign() * lead, plies);
        for (const int i : order) {
            if (options[i].proof && options[i].tally.leads != lead) continue;
            const typename G::State state = after(i);
            const bool in_range = sign() > 0 ? solver_.at_least(state, range.lower)
                                             : !solver_.at_least(state, range.upper);
            if (!in_range) continue;
            const typename Solver::Range exact = solver_.solve_plies(state, range);
            if (!record(i, state, exact)) return;
            // The others are of interest only if they win sooner.
            if (lead > 0 && sign() > 0) range.lower = exact.upper;
            if (lead > 0 && sign() < 0) range.upper = exact.lower;
        }
    }

    bool record(int option, const typename G::State& state, typename Solver::Range range) {
        const typename Solver::BestPlay play = solver_.best_play(state, range);
        const int plies = range.lower + 1 == range.upper ? play.plies : 2 * Solver::MaxPlies;
        return !solver_.stopped() &&
               worker_.prove_option(option, play.choices, proof_of(play.scores, plies));
    }

    const Worlds<G>& worlds_;
    Worker& worker_;
    Solver solver_;
    std::optional<Task> task_;
    int next_attempt_ = 0;
    bool active_ = false;
    bool concluded_ = false;
};

}  // namespace nomads
