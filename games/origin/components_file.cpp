// The words of a components file, and writing one.
#include "components.h"

namespace nomads::origin {
namespace {

Table regions_of(const Map& map, bool looks) {
    Table::List list;
    for (const Region region : members(map.all)) {
        Table& entry = list.emplace_back();
        entry["name"] = map.names[region];
        entry["continent"] = map.continent_names[map.continent[region]];
        entry["colour"] = colour_names()[map.colour[region]];
        const auto& [lon, lat] = map.places[region];
        if (looks && lon) entry["lon"] = *lon;
        if (looks && lat) entry["lat"] = *lat;
    }
    return list;
}

Table points_of(const Tokens& tokens) {
    Table::List list;
    for (int kind = 0; kind < tokens.kinds(); ++kind)
        list.insert(list.end(), tokens.count_of(tokens.all, kind), tokens.points[kind]);
    return list;
}

void write_goal(Table& entry, const Card& card, const Map& map) {
    entry["points"] = card.points;
    entry["goal"] = goal_names()[static_cast<int>(card.goal)];
    if (card.goal == Goal::Colour) entry["of"] = colour_names()[card.of];
    if (card.goal == Goal::Continent) entry["of"] = map.continent_names[card.of];
    if (card.goal == Goal::Height || card.goal == Goal::Strength) entry["of"] = card.of + 1;
    entry["count"] = card.count;
}

Table deck_of(const Components& box, Colour colour) {
    const Cards& cards = box.cards;
    Table::List list;
    for (const int kind : members(cards.kinds_in(cards.deck[colour]))) {
        const Card& card = cards[kind];
        const int copies = cards.count_of(cards.all, kind);
        Table& entry = list.emplace_back();
        entry["name"] = cards.names[kind];
        if (colour != Purple || copies > 1) entry["copies"] = copies;
        if (colour == Yellow) entry["effect"] = boost_names()[static_cast<int>(card.boost) - 1];
        if (colour == Orange) entry["level"] = card.level;
        if (colour == Orange) entry["effect"] = power_names()[card.power];
        if (colour == Purple) write_goal(entry, card, box.map);
        if (has_amount(card)) entry["amount"] = card.amount;
    }
    return list;
}

}  // namespace

const Names& boost_names() {
    static const Names Words = {"ignore_strength", "extra_reach", "any_pawn",  "extra_action",
                                "extra_reward",    "free_tile",   "steal_tile"};
    return Words;
}

const Names& power_names() {
    static const Names Words = {"extra_objective_slot", "extra_choice",  "any_area",
                                "extra_reach",          "double_growth", "equal_strength",
                                "strait_bonus"};
    return Words;
}

const Names& goal_names() {
    static const Names Words = words_of(
        "colour continent group_within_continent group_across_continents continents height "
        "strength each_pawn_colour one_pawn_colour straits tile_level");
    return Words;
}

Table file_of(const Components& components, bool looks) {
    const Map& map = components.map;
    const Tiles& tiles = components.tiles;
    Table::List borders;
    for (const Region a : members(map.all))
        for (const Region b : members(map.borders[a] & ~first(a)))
            borders.emplace_back(Names{map.names[a], map.names[b]});
    Table::List straits;
    for (const auto& [a, b] : map.strait_ends)
        straits.emplace_back(Names{map.names[a], map.names[b]});
    Table::Dict mix;
    for (int design = 0; design < tiles.kinds(); ++design)
        mix.emplace_back(tiles.names[design], tiles.count_of(tiles.all, design));
    Table::Dict display;
    for (int area = 0; area < Areas; ++area)
        display.emplace_back(area_names()[area], tiles.display[area]);

    return Table::Dict{{"name", looks ? components.name : ""},
                       {"start", map.names[map.start]},
                       {"regions", regions_of(map, looks)},
                       {"borders", borders},
                       {"straits", straits},
                       {"strait_tokens", points_of(components.strait_tokens)},
                       {"hunting_tokens", points_of(components.hunting_tokens)},
                       {"tiles", mix},
                       {"display", display},
                       {"action_cards", deck_of(components, Yellow)},
                       {"permanent_cards", deck_of(components, Orange)},
                       {"objective_cards", deck_of(components, Purple)}};
}

}  // namespace nomads::origin
