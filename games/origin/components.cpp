// Reads a components file, and refuses one that the rules could not run on.
#include "components.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "../../core/field.h"

namespace nomads::origin {
namespace {

constexpr std::size_t LongestName = 40;

bool contains(const Names& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

// A name must be one word of the notation, and plain text wherever it is shown.
std::string checked_name(const Field& field, const std::string& name) {
    const auto plain = [](unsigned char letter) {
        return letter >= 0x80 || std::isalnum(letter) != 0 || letter == '-' || letter == '_';
    };
    if (name.empty() || name.size() > LongestName || printable(name) != name ||
        !std::ranges::all_of(name, plain))
        field.fail("a name is one word of up to ", LongestName, " letters, digits, - and _, not ",
                   in_quotes(name));
    return name;
}

// Cut last, between characters and with no space left at its end, so that it reads back as it is.
std::string title_of(const std::string& name) {
    const std::string title = printable(name);
    const auto is_within_character = [&](std::size_t at) { return (title[at] & 0xC0) == 0x80; };
    std::size_t length = std::min<std::size_t>(title.size(), LongestName);
    while (is_within_character(length)) --length;
    return std::string(trimmed(title.substr(0, length)));
}

void add_name(Names& names, const Field& field) {
    const std::string name = checked_name(field, field.word());
    if (contains(names, name)) field.fail("the name ", name, " is used twice");
    names.push_back(name);
}

// Gives each piece its bit.
void number_pieces(Stock& stock, const std::vector<int>& copies) {
    int next = stock.kinds();
    for (int kind = 0; kind < stock.kinds(); ++kind)
        for (int copy = 0; copy < copies[kind]; ++copy) {
            const int piece = copy == 0 ? kind : next++;
            stock.copies[kind] |= bit(piece);
            stock.kind_of[piece] = static_cast<Byte>(kind);
        }
    stock.firsts = first(stock.kinds());
    stock.all = first(next);
}

void read_region(Map& map, const Field& field) {
    field.allow_only({"name", "continent", "colour", "lon", "lat"});
    const Region region = map.regions();
    add_name(map.names, field["name"]);
    map.all |= bit(region);

    const std::string continent = checked_name(field["continent"], field["continent"].word());
    if (!contains(map.continent_names, continent)) {
        map.continent_names.push_back(continent);
        map.continents.push_back(0);
    }
    map.continent[region] = index_of("continent", continent, map.continent_names);
    map.continents[map.continent[region]] |= bit(region);

    map.colour[region] = static_cast<Colour>(field["colour"].choice("colour", colour_names()));
    map.green_rank[region] = count(map.coloured[Green]);
    map.coloured[map.colour[region]] |= bit(region);

    Map::Place& place = map.places.emplace_back();
    if (const auto lon = field.find("lon")) place.lon = lon->number(-360, 360);
    if (const auto lat = field.find("lat")) place.lat = lat->number(-90, 90);
}

std::array<Region, 2> join(const Map& map, ByRegion<Regions>& links, const Field& field) {
    const std::vector<Field> ends = field.items(2);
    if (ends.size() != 2) field.fail("expected the names of two regions");
    const Region a = ends[0].choice("region", map.names);
    const Region b = ends[1].choice("region", map.names);
    if (a == b) field.fail(map.names[a], " cannot be joined to itself");
    if (has(links[a], b)) field.fail(map.names[a], " and ", map.names[b], " are joined twice");
    links[a] |= bit(b);
    links[b] |= bit(a);
    return {a, b};
}

void read_map(Map& map, const Field& file) {
    for (const Field& field : file["regions"].items(MaxRegions)) read_region(map, field);
    map.start = file["start"].choice("region", map.names);
    for (const Field& field : file["borders"].items(MaxRegions * MaxRegions / 2))
        join(map, map.borders, field);
    for (const Field& field : file.items_at("straits", MaxStraits)) {
        const auto [a, b] = join(map, map.across, field);
        const std::string name = map.names[a] + "-" + map.names[b];
        if (contains(map.strait_names, name)) field.fail("two straits would be called ", name);
        map.shores[map.straits()] = bit(a) | bit(b);
        for (int byte = 0; byte < 256; ++byte)
            if (has(byte, map.straits() % 8))
                map.all_shores[map.straits() / 8][byte] |= bit(a) | bit(b);
        map.straits_at[a] |= bit(map.straits());
        map.straits_at[b] |= bit(map.straits());
        map.strait_names.push_back(name);
        map.strait_ends.push_back({a, b});
    }
    for (int steps = 1; steps <= Map::LongestReach; ++steps)
        for (const Region from : members(map.all)) {
            Regions reached = 0;
            for (const Region via : members(map.within[steps - 1][from] | bit(from)))
                reached |= bit(via) | map.borders[via] | map.across[via];
            map.within[steps][from] = reached & ~bit(from);
        }
}

void read_tokens(Tokens& tokens, const Field& file, std::string_view key, int needed,
                 std::string_view places) {
    const std::vector<Field> fields = file.items_at(key, MaxTokens);
    if (std::ssize(fields) < needed)
        file.fail(key, " has ", fields.size(), " tokens for ", needed, " ", places);
    std::map<int, int> copies_by_points;
    for (const Field& field : fields) ++copies_by_points[field.integer(0, MaxPoints)];
    std::vector<int> copies;
    for (const auto& [points, number] : copies_by_points) {
        tokens.points[tokens.kinds()] = points;
        tokens.names.push_back(std::to_string(points));
        copies.push_back(number);
    }
    number_pieces(tokens, copies);
}

void read_tiles(Tiles& tiles, const Field& file) {
    const Field mix = file["tiles"];
    auto designs = mix.entries();
    if (designs.size() > MaxDesigns)
        mix.fail("has ", designs.size(), " designs, but the most is ", MaxDesigns);
    std::ranges::sort(designs, {}, [](const auto& entry) { return entry.first; });
    std::vector<int> copies;
    int total = 0;
    for (const auto& [name, field] : designs) {
        const int level = checked_name(field, name).front() - '0';
        if (level < 1 || level > Levels || name.size() < 2 || (name[1] >= '0' && name[1] <= '9'))
            field.fail("a tile is named by its level, from 1 to 5, and its design, like 2b");
        tiles.level[tiles.kinds()] = level;
        for (Word levels = 0; levels < tiles.of_levels.size(); ++levels)
            if (has(levels, level - 1)) tiles.of_levels[levels] |= bit(tiles.kinds());
        tiles.names.push_back(name);
        total += copies.emplace_back(field.integer(1, MaxTiles));
    }
    if (total > MaxTiles) mix.fail("has ", total, " tiles, but the most is ", MaxTiles);
    number_pieces(tiles, copies);

    const Field display = file["display"];
    display.allow_only({area_names().begin(), area_names().end()}, "area");
    for (int area = 0; area < Areas; ++area)
        tiles.display[area] = display[area_names()[area]].integer(0, MaxTiles);
}

void read_effect(Card& card, const Field& field) {
    if (card.colour == Yellow) {
        field.allow_only({"name", "copies", "effect", "amount"});
        card.boost = static_cast<Boost>(1 + field["effect"].choice("effect", boost_names()));
    } else {
        field.allow_only({"name", "copies", "level", "effect", "amount"});
        card.power = static_cast<Power>(field["effect"].choice("effect", power_names()));
        card.level = field["level"].integer(1, Levels);
        card.amount = 1;
    }
    if (has_amount(card))
        card.amount = field["amount"].integer(1, MaxAmount);
    else if (const auto amount = field.find("amount"))
        amount->fail("the effect ", field["effect"].word(), " has no amount");
}

void read_goal(Card& card, const Field& field, const Map& map) {
    field.allow_only({"name", "copies", "points", "goal", "of", "count"});
    card.goal = static_cast<Goal>(field["goal"].choice("goal", goal_names()));
    card.points = field["points"].integer(0, MaxPoints);
    card.count = field["count"].integer(1, MaxPoints);
    if (card.goal == Goal::Colour)
        card.of = field["of"].choice("colour", colour_names());
    else if (card.goal == Goal::Continent)
        card.of = field["of"].choice("continent", map.continent_names);
    else if (card.goal == Goal::Height || card.goal == Goal::Strength)
        card.of = field["of"].integer(1, Grades) - 1;
    else if (const auto of = field.find("of"))
        of->fail("the goal ", field["goal"].word(), " has no \"of\"");
}

Prerequisite prerequisite_of(const Card& objective, const Map& map) {
    switch (objective.goal) {
        case Goal::Colour: return {map.coloured[objective.of], objective.count};
        case Goal::Continent: return {map.continents[objective.of], objective.count};
        case Goal::EachPawnColour: return {map.all, Grades * objective.count};
        case Goal::Straits:
        case Goal::TileLevel: return {};
        default: return {map.all, objective.count};
    }
}

void index_cards(Cards& cards, const Map& map) {
    cards.met_with.resize(measure_of(Goal::Continent, static_cast<int>(map.continents.size())));
    for (int kind = 0; kind < cards.kinds(); ++kind) {
        const Card& card = cards[kind];
        cards.deck[card.colour] |= cards.copies[kind];
        if (card.colour == Yellow) cards.with_boost[static_cast<int>(card.boost)] |= bit(kind);
        if (card.colour == Orange) cards.with_power[card.power] |= bit(kind);
        if (card.colour == Purple) {
            cards.prerequisite[kind] = prerequisite_of(card, map);
            auto& met = cards.met_with[measure_of(card.goal, card.of)];
            for (std::size_t progress = card.count; progress < met.size(); ++progress)
                met[progress] |= bit(kind);
        }
        for (int level = card.level; level <= Levels; ++level)
            cards.unlocked_by[level] |= bit(kind);
        for (Word colours = 0; colours < cards.not_of.size(); ++colours)
            if (!has(colours, card.colour)) cards.not_of[colours] |= bit(kind);
    }
}

void read_cards(Cards& cards, const Field& file, const Map& map) {
    static constexpr std::array Keys = {"action_cards", "permanent_cards", "objective_cards"};
    std::vector<int> copies;
    std::array<int, Powers> amounts{};
    int total = 0;
    for (const Colour colour : {Yellow, Orange, Purple})
        for (const Field& field : file[Keys[colour]].items(MaxCards)) {
            Card card = {.colour = colour};
            colour == Purple ? read_goal(card, field, map) : read_effect(card, field);
            const std::optional<Field> number = field.find("copies");
            total += copies.emplace_back(number ? number->integer(1, MaxCards) : 1);
            if (total > MaxCards)
                field.fail("makes ", total, " cards in all, but the most is ", MaxCards);
            if (colour == Orange) amounts[card.power] += card.amount;
            if (has_amount(card) && amounts[card.power] > MaxAmount)
                field.fail("the amounts of this effect add up to more than ", MaxAmount);
            cards.card[cards.kinds()] = card;
            add_name(cards.names, field["name"]);
        }
    number_pieces(cards, copies);
    index_cards(cards, map);
}

}  // namespace

Components read_components(const Field& file) {
    file.allow_only({"version", "name", "start", "regions", "borders", "straits", "strait_tokens",
                     "hunting_tokens", "tiles", "display", "action_cards", "permanent_cards",
                     "objective_cards"});
    if (const auto version = file.find("version"); version && version->integer(1, 1'000'000) > 1)
        version->fail("this release reads only version 1");
    Components box;
    const std::optional<Field> name = file.find("name");
    box.name = name ? title_of(name->word()) : "unnamed";
    read_map(box.map, file);
    read_tokens(box.strait_tokens, file, "strait_tokens", box.map.straits(), "straits");
    read_tokens(box.hunting_tokens, file, "hunting_tokens", count(box.map.coloured[Green]),
                "green regions");
    read_tiles(box.tiles, file);
    read_cards(box.cards, file, box.map);
    return box;
}

const Components& built_in_components() {
    static const Components BuiltIn = [] {
        const Table file = parse_json(
#include "games/origin/components.json.inc"
        );
        return read_components(Field(file));
    }();
    return BuiltIn;
}

}  // namespace nomads::origin
