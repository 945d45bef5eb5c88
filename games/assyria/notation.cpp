#include "notation.h"

#include "../../core/error.h"
#include "assyria.h"

namespace nomads::assyria {
namespace {

Names numerals(int from, int to) {
    Names names;
    for (int number = from; number <= to; ++number) names.push_back(std::to_string(number));
    return names;
}

Names sized(const Names& foods) {
    Names names;
    for (int food = 0; food < NumFoods; ++food)
        for (const std::string& size : numerals(1, 3)) names.push_back(foods[food] + size);
    return names;
}

std::string name_of_corner(Hexes hexes) {
    Names names;
    for (const int hex : members(hexes)) names.push_back(hex_names()[hex]);
    return joined(names, "-");
}

// A verb's word, and the names of what can follow it. With no `read`, they must match exactly.
struct Phrase {
    std::string word;
    Verb verb;
    Names objects;
    int (*read)(std::string_view) = nullptr;
};

const std::vector<Phrase>& phrases() {
    static const std::vector<Phrase> All = {
        {"start", StartAt, hex_names(), hex_named},
        {"draft", DraftCard, card_names(), food_card_named},
        {"column", TakeColumn, numerals(1, MaxColumns)},
        {"hut", PlaceHut, hex_names(), hex_named},
        {"use", UseCard, card_names(), card_named},
        {"feed", FeedHut, hex_names(), hex_named},
        {"well", DigWell, corner_names(), corner_named},
        {"ziggurat", Build, hex_names(), hex_named},
        {"extend", Extend, hex_names(), hex_named},
        {"buy", Buy, card_names(), card_named},
        {"dignitary", Visit, dignitary_names()},
        {"offer", Offer, numerals(1, MaxOfferPerRound)},
        {"pass", Pass, {}},
        {"draw", DrawCard, card_names(), food_card_named},
        {"expansion", TurnExpansion, numerals(LeastExpansion, MostExpansion)}};
    return All;
}

}  // namespace

const Names& hex_names() {
    static const Names All = [] {
        Names names;
        for (const Hex& hex : Map) names.emplace_back(hex.name);
        return names;
    }();
    return All;
}

const Names& corner_names() {
    static const Names All = [] {
        Names names;
        for (const Corners corner : Corner) names.push_back(name_of_corner(hexes_around(corner)));
        return names;
    }();
    return All;
}

const Names& food_names() {
    static const Names All = {"grape", "palm", "salt", "barley", "date", "any"};
    return All;
}

const Names& card_names() {
    static const Names All = [] {
        Names names = sized(food_names());
        names.insert(names.end(), {"wild", "plow"});
        return names;
    }();
    return All;
}

const Names& dignitary_names() {
    static const Names All = {"high", "middle", "low"};
    return All;
}

const Names& phase_names() {
    static const Names All = {"reveal", "sow",    "start", "deal",  "draft", "harvest",
                              "expand", "supply", "feed",  "wells", "spend", "over"};
    return All;
}

int hex_named(std::string_view name) { return index_of("hex", name, hex_names()); }

int corner_named(std::string_view name) {
    std::string spaced(name);
    std::ranges::replace(spaced, '-', ' ');
    const Names parts = words_of(spaced);
    require(parts.size() == 3, "a well is named by three hexes, like b1-c1-c2, not ",
            in_quotes(name));
    Hexes hexes = 0;
    for (const std::string& part : parts) hexes |= bit(hex_named(part));
    const Corners corner = corners_within(hexes);
    require(corner.any(), "there is no corner ", printable(name),
            ": its three hexes must touch each other, and none may lie between the rivers");
    return lowest(numbers_of(corner));
}

int card_named(std::string_view name) {
    static const Names Spellings = [] {
        Names names = card_names();
        for (const std::string& italian : sized({"uva", "palma", "sale", "orzo", "datteri"}))
            names.push_back(italian);
        return names;
    }();
    Names words = words_of(name);
    if (words.size() == 2 && words[0].size() == 1) std::swap(words[0], words[1]);  // "2 grapes"
    if (words.size() == 2 && words[0].ends_with('s')) words[0].pop_back();
    return index_of("card", joined(words, ""), Spellings) % NumKinds;
}

int food_card_named(std::string_view name) {
    const int kind = card_named(name);
    require(kind != Plow, "the plow is not a food card");
    return kind;
}

std::string Assyria::name(Move move) {
    for (const Phrase& phrase : phrases())
        if (phrase.verb.has(move))
            return phrase.objects.empty()
                       ? phrase.word
                       : phrase.word + " " + phrase.objects[phrase.verb.index(move)];
    fail("there is no move with the id ", move.id);
}

Move Assyria::parse(const Names& words) {
    static const Names Verbs = [] {
        Names verbs;
        for (const Phrase& phrase : phrases()) verbs.push_back(phrase.word);
        return verbs;
    }();
    const Phrase& phrase = phrases()[index_of("move", words.front(), Verbs)];
    const std::string object = joined(std::span(words).subspan(1), " ");
    if (phrase.objects.empty()) {
        require(object.empty(), "nothing comes after ", phrase.word);
        return phrase.verb();
    }
    if (object.empty())
        fail("the move is not complete: write it like \"", name(phrase.verb()), "\"");
    return phrase.verb(phrase.read != nullptr ? phrase.read(object)
                                              : index_of(phrase.word, object, phrase.objects));
}

}  // namespace nomads::assyria
