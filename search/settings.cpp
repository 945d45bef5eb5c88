#include "settings.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <numbers>
#include <set>

#include "../core/field.h"
#include "../core/machine.h"
#include "../core/workers.h"
#include "selection/rule.h"

namespace nomads {
namespace {

constexpr std::size_t LongestSpec = 5000;
constexpr int DefaultSimulations = 1000;
constexpr double MaxSeconds = 1e6;
constexpr int MaxMegabytes = 1'000'000;

// In the order of the enumerations. Functions, since games may register before statics exist.
Names kinds() { return {"random", "greedy", "uct", "mcts", "net"}; }
Names names_of(Hidden /*tag*/) { return {"so", "mo", "pimc", "oracle"}; }
Names names_of(Reward /*tag*/) { return {"win", "lead", "mixed"}; }
Names names_of(Playouts /*tag*/) { return {"random", "guided"}; }
Names names_of(Parallel /*tag*/) { return {"tree", "root"}; }
Names names_of(Selection /*tag*/) {
    Names names;
    for (const RuleInfo& rule : selection_rules()) names.emplace_back(rule.name);
    return names;
}

template <class Choice>
std::string name_of(Choice choice) {
    return names_of(choice)[static_cast<int>(choice)];
}

Names keys_of(Kind kind) {
    switch (kind) {
        case Kind::Uct: return {"simulations", "seconds", "threads", "memory"};
        case Kind::Mcts:
            return {"simulations", "seconds", "threads", "parallel", "hidden", "worlds",
                    "selection",   "c",       "noise",   "playouts", "reward", "reuse",
                    "merge",       "memory",  "solver",  "expand",   "fpu"};
        case Kind::Net:
            return {"simulations", "seconds", "threads", "parallel", "hidden", "worlds",
                    "selection",   "c",       "noise",   "reward",   "reuse",  "merge",
                    "memory",      "solver",  "expand",  "fpu",      "weights"};
        case Kind::Evaluator:
            return {"simulations", "seconds", "threads", "hidden", "worlds", "selection", "c",
                    "noise",       "merge",   "memory",  "solver", "expand", "fpu"};
        default: return {};
    }
}

Settings defaults_of(Kind kind) {
    Settings settings;
    settings.kind = kind;
    if (kind == Kind::Uct) {
        settings.parallel = Parallel::Root;
        settings.hidden = Hidden::SingleObserver;
        settings.selection = Selection::Uct;
        settings.reward = Reward::Win;
        settings.playouts = Playouts::Random;
        settings.reuse = settings.merge = false;
    } else if (kind == Kind::Mcts) {
        settings.playouts = Playouts::Guided;
    } else if (kind == Kind::Net) {
        settings.selection = Selection::Puct;
    } else if (kind == Kind::Evaluator) {
        settings.selection = Selection::Puct;
        settings.reward = Reward::Win;
        settings.reuse = false;
    }
    return settings;
}

double default_c(const Settings& settings) {
    const bool priors = info_of(settings.selection).uses_priors;
    switch (settings.kind) {
        case Kind::Uct: return std::numbers::sqrt2;
        case Kind::Net: return priors ? 0.25 : 0.05;
        default: return priors ? 1.0 : 0.25;
    }
}

// A path may hold commas, so what is no setting goes on with the weights. No other value has a "/".
WrittenSettings pairs_of(std::string_view spec) {
    require(spec.size() <= LongestSpec, "a spec has at most ", LongestSpec, " characters");
    const std::size_t colon = spec.find(':');
    if (colon == std::string_view::npos) return {};

    WrittenSettings written;
    std::string rest;  // since the last part that was not blank: blank ones count only in a path
    for (const std::string& part : split(spec.substr(colon + 1), ',')) {
        rest += "," + part;
        if (trimmed(part).empty()) continue;
        const std::size_t equals = part.find('=');
        const std::string key = normalised(part.substr(0, equals));
        const bool named = equals != std::string::npos;
        const bool in_path = !written.empty() && written.back().first == "weights";
        if (in_path && (!named || (key != "weights" && part.find('/') != std::string::npos)))
            written.back().second += rest;
        else if (named)
            written.emplace_back(key, part.substr(equals + 1));
        else
            fail("write each setting as name=value, not ", in_quotes(part));
        rest.clear();
    }
    std::set<std::string> seen;
    for (auto& [key, value] : written) {
        require(seen.insert(key).second, in_quotes(key), " is given twice");
        value = std::string(trimmed(value));
    }
    return written;
}

int megabytes_of(const Field& field) {
    const auto* text = field.table().get_if<std::string>();
    const std::string size = text != nullptr ? normalised(*text) : "";
    if (!size.ends_with("mb") && !size.ends_with("gb")) return field.integer(1, MaxMegabytes);
    const int unit = size.ends_with("gb") ? 1024 : 1;
    const Table number = size.substr(0, size.size() - 2);
    return unit * Field(number, "memory").integer(1, MaxMegabytes / unit);
}

void read_settings(const Field& given, Settings& settings) {
    const auto read_choice = [&]<class Choice>(const char* key, Choice& choice) {
        if (const auto field = given.find(key))
            choice = static_cast<Choice>(field->choice("choice", names_of(choice)));
    };
    read_choice("parallel", settings.parallel);
    read_choice("hidden", settings.hidden);
    read_choice("selection", settings.selection);
    read_choice("playouts", settings.playouts);
    read_choice("reward", settings.reward);
    settings.c = default_c(settings);

    for (const auto& [key, field] : given.entries()) {
        if (field.is_null()) continue;
        if (key == "simulations")
            settings.simulations = field.integer(settings.uses_playouts() ? 1 : 0, MaxSimulations);
        if (key == "seconds") settings.seconds = field.number(1e-6, MaxSeconds);
        if (key == "threads")
            settings.threads = normalised(to_json(field.table())) == R"("all")"
                                   ? available_threads()
                                   : field.integer(1, MaxThreads);
        if (key == "worlds") settings.worlds = field.integer(1, 10'000);
        if (key == "c") settings.c = field.number(0, 1000);
        if (key == "noise") settings.noise = field.number(0, 1);
        if (key == "reuse") settings.reuse = field.boolean();
        if (key == "merge") settings.merge = field.boolean();
        if (key == "solver") settings.solver = field.boolean();
        if (key == "expand") settings.expand = field.integer(1, 1'000'000);
        if (key == "fpu") settings.fpu = field.number(0, 1000);
        if (key == "memory") settings.memory = megabytes_of(field);
        if (key == "weights") {
            if (field.word().empty()) field.fail("expected the path of a file");
            settings.weights = *field.table().get_if<std::string>();
        }
    }
    if (!settings.simulations && !settings.seconds) settings.simulations = DefaultSimulations;
    const RuleInfo& rule = info_of(settings.selection);
    require(!rule.plans_ahead || settings.simulations, "selection=", rule.name,
            " plans its visits ahead, so it needs simulations=");
    require(settings.noise == 0 || rule.uses_priors,
            "noise works on priors, so it needs selection=puct or selection=gumbel");
}

std::string text_of(const Table& value) {
    if (const auto* text = value.get_if<std::string>()) return *text;
    const auto* real = value.get_if<double>();
    if (real == nullptr) return to_json(value);
    std::array<char, 32> digits{};  // the fewest that read back as the same number
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), *real).ptr};
}

}  // namespace

// A node with fewer visits than moves chooses at random, just as a playout does, so mcts waits for
// a few arrivals before it pays for one. The textbook's new node is the edge that leads to it.
int Settings::arrivals() const {
    return expand.value_or(kind == Kind::Mcts ? 6 : kind == Kind::Uct ? 2 : 1);
}

Table Settings::table() const {
    Table all = Table::Dict{{"simulations", simulations ? Table(*simulations) : Table()},
                            {"seconds", seconds ? Table(*seconds) : Table()},
                            {"threads", threads},
                            {"parallel", name_of(parallel)},
                            {"hidden", name_of(hidden)},
                            {"worlds", worlds},
                            {"selection", name_of(selection)},
                            {"c", c},
                            {"noise", noise},
                            {"playouts", name_of(playouts)},
                            {"reward", name_of(reward)},
                            {"reuse", reuse},
                            {"merge", merge},
                            {"memory", memory},
                            {"solver", solver},
                            {"expand", arrivals()},
                            {"fpu", fpu ? Table(*fpu) : Table()},
                            {"weights", weights.empty() ? Table() : Table(weights)}};
    Table::Dict own;
    for (const std::string& key : keys_of(kind))
        if (all[key] != Table()) own.emplace_back(key, all[key]);
    return own;
}

std::string Settings::spec() const {
    const Table own = table();
    Names parts;
    for (const auto& [key, value] : *own.get_if<Table::Dict>())
        parts.push_back(key + "=" + text_of(value));
    const std::string name = kind == Kind::Evaluator ? "mcts" : kinds()[static_cast<int>(kind)];
    return parts.empty() ? name : name + ":" + joined(parts, ",");
}

WrittenSettings written_settings(std::string_view spec) {
    try {
        return pairs_of(spec);
    } catch (const Error& error) {
        fail_within("agent " + in_quotes(spec), error);
    }
}

Settings parse_settings(std::string_view spec, const Table& overrides, bool evaluator) {
    try {
        const std::string name = normalised(spec.substr(0, spec.find(':')));
        auto kind = static_cast<Kind>(index_of("agent", name, kinds()));
        require(!evaluator || kind == Kind::Mcts, "only mcts takes an evaluator");
        if (evaluator) kind = Kind::Evaluator;

        Table given = Table::Dict{};
        for (const auto& [key, value] : pairs_of(spec)) given[key] = value;
        for (const auto& [key, field] : Field(overrides).entries())
            if (!field.is_null()) given[key] = field.table();
        const Field fields(given);
        require(!keys_of(kind).empty() || fields.entries().empty(), "it takes no settings");
        for (const auto& [key, field] : fields.entries())
            require(kind != Kind::Uct || std::ranges::count(keys_of(Kind::Mcts), key) ==
                                             std::ranges::count(keys_of(Kind::Uct), key),
                    "uct is the frozen baseline, so ", key, " is a setting of mcts alone");
        fields.allow_only(keys_of(kind), "setting");

        Settings settings = defaults_of(kind);
        read_settings(fields, settings);
        return settings;
    } catch (const Error& error) {
        fail_within("agent " + in_quotes(spec), error);
    }
}

}  // namespace nomads
