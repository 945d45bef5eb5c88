#include "any_game.h"

#include <map>
#include <mutex>

namespace nomads {
namespace {

struct Entry {
    About about;
    GameMaker make;
};

struct Registry {
    std::mutex mutex;
    std::map<std::string, Entry> games;
};

Registry& registry() {
    static Registry instance;
    return instance;
}

}  // namespace

void add_game(int interface_version, const About& about, GameMaker make) {
    require(interface_version == InterfaceVersion,
            "this game was built for another version of nomads: build it again");
    const std::scoped_lock lock(registry().mutex);
    require(about.min_players >= 2 && about.max_players <= MaxSeats, "a game is for 2 to ",
            MaxSeats, " players");
    Entry entry = {about, std::move(make)};
    require(registry().games.try_emplace(std::string(about.name), std::move(entry)).second,
            "there is already a game named ", about.name);
}

std::vector<About> registered_games() {
    const std::scoped_lock lock(registry().mutex);
    std::vector<About> games;
    games.reserve(registry().games.size());
    for (const auto& [name, entry] : registry().games) games.push_back(entry.about);
    return games;
}

std::shared_ptr<const AnyGame> make_game(std::string_view name, std::optional<int> players,
                                         const Table& options) {
    const std::scoped_lock lock(registry().mutex);
    Names names;
    for (const auto& entry : registry().games) names.push_back(entry.first);
    std::string wanted = joined(words_of(name), "_");
    std::ranges::replace(wanted, '-', '_');
    const auto& [about, make] = registry().games.at(names[index_of("game", wanted, names)]);

    const int seats = players.value_or(about.min_players);
    if (seats < about.min_players || seats > about.max_players)
        fail(about.name, " is for ", about.min_players,
             about.min_players < about.max_players ? concat(" to ", about.max_players) : "",
             " players, not ", seats);
    return make(seats, options);
}

std::vector<Result> search_each(const AnyGame& game, Entrant entrant, AnyGame::Views views,
                                std::span<const Word> seeds, bool lines, Monitor& monitor) {
    require_seeded(views, seeds);
    require_threads(entrant.settings.threads);
    const int threads = game.facts().run_time ? 1 : entrant.settings.threads;
    entrant.settings.threads = 1;
    entrant.settings.reuse = false;
    std::vector<std::unique_ptr<AnySearch>> searches(threads);
    std::vector<Result> results(views.size());
    run_tasks(std::ssize(views), threads, monitor, [&](std::int64_t i, int worker) {
        if (!searches[worker]) searches[worker] = game.search(entrant);
        searches[worker]->start(*views[i], seeds[i]);
        searches[worker]->run(monitor, std::numeric_limits<double>::infinity());
        results[i] = searches[worker]->result(lines);
    });
    return results;
}

}  // namespace nomads
