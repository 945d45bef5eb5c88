// An agent's settings, and the one string that names them: "mcts:seconds=0.5,threads=2".
#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../core/table.h"
#include "../core/types.h"

namespace nomads {

enum class Kind : std::uint8_t { Random, Greedy, Uct, Mcts, Net, Evaluator };
enum class Hidden : std::uint8_t { SingleObserver, MultipleObserver, Determinized, Oracle };
enum class Selection : std::uint8_t { Uct, Puct, Gumbel };  // an index in selection_rules()
enum class Reward : std::uint8_t { Win, Lead, Mixed };
enum class Playouts : std::uint8_t { Random, Guided };
enum class Parallel : std::uint8_t { Tree, Root };

constexpr int MaxSimulations = 2'000'000'000;  // visits are counted in 32 bits
constexpr int MaxTurns = 100;

// A state that the caller thinks possible, and how likely it is beside the others.
struct BelievedState {
    std::any state;
    double weight;
};

// What a caller wants to know of one position. It is no part of a spec.
struct Focus {
    std::vector<Move> moves;                 // only these at the root; none means all
    int turns = 0;                           // how many whole turns to compare
    bool tree = false;                       // whether the result has a snapshot
    std::vector<BelievedState> belief = {};  // none means all that agree with the view
};

struct Settings {
    Kind kind = Kind::Mcts;
    std::optional<int> simulations;  // with both budgets, the first to run out ends the search
    std::optional<double> seconds;
    int threads = 1;
    Parallel parallel = Parallel::Root;
    Hidden hidden = Hidden::SingleObserver;
    int worlds = 16;  // of determinized search
    Selection selection = Selection::Uct;
    double c = 0;
    double noise = 0;  // at the root, for self-play
    Reward reward = Reward::Mixed;
    Playouts playouts = Playouts::Random;
    bool reuse = true;
    bool merge = true;
    int memory = 1024;  // in MB, for all threads together
    std::string weights;
    bool solver = true;
    std::optional<int> expand;  // the arrival at which a position gets a node
    std::optional<double> fpu;  // the reward presumed of an untried move
    Focus focus;

    bool searches() const { return kind != Kind::Random && kind != Kind::Greedy; }
    bool uses_playouts() const { return kind == Kind::Uct || kind == Kind::Mcts; }
    bool proves() const { return solver && kind != Kind::Uct; }
    int arrivals() const;

    // Every setting that this kind of agent has, in a form that parses back.
    Table table() const;
    std::string spec() const;
};

// The settings that a spec names, as text, whether or not its agent has them.
using WrittenSettings = std::vector<std::pair<std::string, std::string>>;
WrittenSettings written_settings(std::string_view spec);

// `overrides` take the place of the spec's own settings. With `evaluator`, an mcts spec describes a
// search whose leaves are valued by the caller.
Settings parse_settings(std::string_view spec, const Table& overrides = {}, bool evaluator = false);

}  // namespace nomads
