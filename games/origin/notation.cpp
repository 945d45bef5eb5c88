#include "notation.h"

#include <algorithm>

#include "../../core/error.h"
#include "position.h"

namespace nomads::origin {
namespace {

constexpr std::size_t MostWords = 16;  // in a move that is worth mending

// The unseen steps share their words with the seen ones.
const Names& verb_names() {
    static const Names Words = words_of(
        "pass hunt cards tile raid evolve migrate swap play keep discard deal reveal token strait "
        "deal keep discard");
    return Words;
}

// Mends a name that was typed with spaces: "long march" for long-march, or "tan 13" for tan13.
void rejoin(Names& words, std::size_t at, const Names& names) {
    for (const char* separator : {"-", ""})
        for (std::size_t end = words.size(); end > at + 1; --end) {
            std::string name = joined(std::span(words).subspan(at, end - at), separator);
            if (std::ranges::count(names, name) == 0) continue;
            words[at] = std::move(name);
            words.erase(words.begin() + at + 1, words.begin() + end);
            return;
        }
}

}  // namespace

const Names& colour_names() {
    static const Names Words = {"yellow", "orange", "purple", "brown", "green"};
    return Words;
}

const Names& pawn_names() {
    static const Names Words = [] {
        static constexpr std::array Skins = {"white", "black", "tan"};
        Names names;
        for (const Traits& traits : TraitsOf)
            names.push_back(concat(Skins[traits.colour], traits.height + 1, traits.strength + 1));
        return names;
    }();
    return Words;
}

const Names& seat_names() {
    static const Names Words = {"p0", "p1", "p2", "p3"};
    return Words;
}

std::string unabridged_pawn(const std::string& name) {
    for (const std::string& pawn : pawn_names())
        if (name.size() == 3 && pawn[0] == name[0] && pawn.ends_with(name.substr(1))) return pawn;
    return name;
}

Notation::Notation(const Components& box) {
    const Operand region = {"region", box.map.names};
    const Operand tile = {"tile", box.tiles.names};
    const Operand card = {"card", box.cards.names};
    const int skipped = box.cards.first_objective();
    const Operand objective = {"objective", {card.names.begin() + skipped, card.names.end()}};
    const Operand unseen = {"card", {"?"}};

    for (const Verb verb : {Verb::Pass, Verb::Hunt, Verb::Cards}) define(verb, {});
    define(Verb::Tile, {{"area", {area_names().begin(), area_names().end()}}, tile});
    define(Verb::Raid, {{"seat", seat_names()}, tile});
    define(Verb::Evolve, {{"pawn", pawn_names()}, region});
    define(Verb::Migrate, {region, region});
    define(Verb::Swap, {region, region});
    define(Verb::Play, {card});
    define(Verb::Keep, {card});
    define(Verb::Discard, {objective}, skipped);
    define(Verb::Deal, {card});
    define(Verb::Reveal, {tile});
    define(Verb::Token, {{"hunting token", box.hunting_tokens.names}});
    define(Verb::Strait, {{"strait token", box.strait_tokens.names}});
    for (const Verb verb : {Verb::UnseenDeal, Verb::UnseenKeep, Verb::UnseenDiscard})
        define(verb, {unseen});
}

// The names of the last operand stand for the values of Step::what from `skipped` on.
void Notation::define(Verb verb, std::vector<Operand> operands, int skipped) {
    const auto values = [](const Operand& operand) {
        return static_cast<int>(operand.names.size());
    };
    const int sources = operands.size() == 2 ? values(operands.front()) : 1;
    const int stride = operands.empty() ? 1 : values(operands.back());
    forms_[static_cast<int>(verb)] = {size(), size() - skipped, stride};
    for (int source = 0; source < sources; ++source)
        for (int what = 0; what < stride; ++what) steps_.emplace_back(verb, source, skipped + what);
    operands_[static_cast<int>(verb)] = std::move(operands);
}

std::string Notation::name(Move move) const {
    const Verb verb = step(move).verb;
    const std::vector<Operand>& operands = operands_[static_cast<int>(verb)];
    const int rank = move.id - first_id(verb);
    std::string text = verb_names()[static_cast<int>(verb)];
    if (operands.size() == 2) text += " " + operands.front().names[rank / form(verb).stride];
    if (!operands.empty()) text += " " + operands.back().names[rank % form(verb).stride];
    return text;
}

Move Notation::parse(Names words) const {
    const std::span<const std::string> all_verbs = verb_names();
    const int seen_verbs = static_cast<int>(Verb::UnseenDeal);
    int verb = index_of("move", words.front(), all_verbs.first(seen_verbs));
    if (words.size() == 2 && words.back() == "?")
        for (int unseen = seen_verbs; unseen < Verbs; ++unseen)
            if (all_verbs[unseen] == words.front()) verb = unseen;

    const std::vector<Operand>& operands = operands_[verb];
    for (std::size_t i = 0; i < operands.size() && words.size() > operands.size() + 1; ++i)
        if (words.size() <= MostWords) rejoin(words, i + 1, operands[i].names);
    if (words.size() != operands.size() + 1) {
        std::string pattern = words.front();
        for (const Operand& operand : operands) pattern += concat(" <", operand.kind, ">");
        fail("this move is written \"", pattern, "\"");
    }
    if (verb == static_cast<int>(Verb::Evolve)) words[1] = unabridged_pawn(words[1]);
    int rank = 0;
    for (std::size_t i = 0; i < operands.size(); ++i)
        rank = rank * forms_[verb].stride +
               index_of(operands[i].kind, words[i + 1], operands[i].names);
    return Move(forms_[verb].first_id + rank);
}

}  // namespace nomads::origin
