// Reads a table that a person wrote. What can be worked out may be left out.
#include <algorithm>

#include "../../core/faults.h"
#include "../../core/field.h"
#include "origin.h"
#include "position.h"
#include "referee.h"

namespace nomads::origin {
namespace {

constexpr int LongestList = 64;

std::vector<std::pair<std::string, Field>> entries_at(const Field& parent, std::string_view key) {
    const std::optional<Field> field = parent.find(key);
    if (!field) return {};
    auto entries = field->entries();
    std::erase_if(entries, [](const auto& entry) { return entry.second.is_null(); });
    return entries;
}

int index_in(std::span<const std::string> names, std::string_view kind, const std::string& name,
             const Field& field) {
    return field.blame([&] { return index_of(kind, name, names); });
}

// Takes a piece out of what is left in the box.
int take(const Stock& stock, Pile& box, int kind, const Field& field) {
    const int copies = stock.count_of(stock.all, kind);
    if (!has(box, kind))
        field.fail(stock.names[kind], " is in too many places: the game has only ", copies);
    box = stock.without(box, kind);
    return kind;
}

int take_token(const Tokens& tokens, Pile& box, const Field& field) {
    const std::string points = std::to_string(field.integer(0, MaxPoints));
    const int kind = index_in(tokens.names, "token of", points, field);
    return take(tokens, box, kind, field);
}

class Reader {
  public:
    // With Nobody as the viewer, every card must be named.
    Reader(const Setup& setup, const Field& root, Seat viewer)
        : setup_(setup),
          root_(root),
          viewer_(viewer),
          state_{bare_table(setup), setup.cards.all, {}},
          hunting_tokens_(setup.hunting_tokens.all),
          strait_tokens_(setup.strait_tokens.all) {}

    // The secrets of all but the viewer are left incomplete. `check` holds a state to the rules.
    State read(auto check) {
        // The rules can be checked only if it is known when the position is, and whose turn.
        bool dated = faults_.attempt([&] { read_keys(); });
        each_entry("pawns", [&](const auto&... entry) { read_pawn(entry...); });
        each_entry("display", [&](const auto&... entry) { read_area(entry...); });
        each_entry("tokens", [&](const auto&... entry) { read_token(entry...); });
        each_entry("straits", [&](const auto&... entry) { read_strait(entry...); });
        each_at(root_, "spent", [&](const Field& field) { take_played(field, Yellow); });
        Seat seat = 0;
        faults_.attempt_each([&] { return root_.items_at("tribes", setup_.players); },
                             [&](const Field& field) { read_tribe(seat++, field); });
        dated &= faults_.attempt([&] {
            read_progress();
            read_turn();
            read_drawn();
            read_turns_left();
            read_memory();
        });
        if (dated) faults_.follow_with([&] { check(state_); });
        faults_.throw_any();
        compare_scores();
        return state_;
    }

  private:
    Public& now() { return state_.position; }

    void each_at(const Field& parent, std::string_view key, auto step) {
        faults_.attempt_each([&] { return parent.items_at(key, LongestList); }, step);
    }

    void each_entry(std::string_view key, auto step) {
        faults_.attempt_each([&] { return entries_at(root_, key); },
                             [&](const auto& entry) { step(entry.first, entry.second); });
    }

    void read_keys() const {
        root_.allow_only({"pawns", "display", "tokens", "straits", "spent", "turn", "turns_left",
                          "tribes", "player", "scores", "phase", "region", "played", "in_force",
                          "interrupted", "deck", "drawn", "memory", "seat"});
    }

    // For after the rules have been checked, since a broken rule is the more useful complaint.
    void compare_scores() const {
        const std::optional<Field> scores = root_.find("scores");
        if (!scores) return;
        const std::vector<Field> fields = scores->items(setup_.players);
        if (std::ssize(fields) != setup_.players) scores->fail("expected one for each seat");
        for (Seat seat = 0; seat < setup_.players; ++seat)
            if (const int score = state_.position.tribes[seat].score();
                fields[seat].integer(0, INT16_MAX) != score)
                fields[seat].fail("the pieces of this seat score ", score);
    }

    Seat seat_named(const std::string& name, const Field& field) const {
        const auto seats = std::span(seat_names()).first(setup_.players);
        return index_in(seats, "seat", name.starts_with('p') ? name : "p" + name, field);
    }

    Seat seat_in(const Field& field) const {
        return field.table().get_if<std::string>() != nullptr
                   ? seat_named(field.word(), field)
                   : field.integer(0, setup_.players - 1);
    }

    Region region_named(const std::string& name, const Field& field) const {
        return index_in(setup_.map.names, "region", name, field);
    }

    // Either {"pawn": "tan21", "owner": 0} or "tan21 p0".
    void read_pawn(const std::string& name, const Field& field) {
        const Region region = region_named(name, field);
        Pawn pawn = NeutralPawn;
        Seat owner = Nobody;
        if (field.table().get_if<std::string>() != nullptr) {
            const Names words = split(field.word(), ' ');
            if (words.size() > 2) field.fail("expected a pawn and its owner, like \"tan21 p0\"");
            pawn = index_in(pawn_names(), "pawn", unabridged_pawn(words[0]), field);
            if (words.size() == 2) owner = seat_named(words[1], field);
        } else {
            field.allow_only({"pawn", "owner"});
            pawn = index_in(pawn_names(), "pawn", unabridged_pawn(field["pawn"].word()),
                            field["pawn"]);
            if (const auto seat = field.find("owner")) owner = seat_in(*seat);
        }

        if (region == setup_.map.start) {
            if (pawn != NeutralPawn || owner != Nobody)
                field.fail("the neutral white11 stays on the start region, with no owner");
            return;
        }
        if (owner == Nobody) field.fail("every pawn but the neutral one needs an owner");
        if (!has(now().board.reserve, pawn))
            field.fail(pawn_names()[pawn], " is in too many places: no more are in the reserve");
        now().board.bring_in(pawn, region);
        now().tribes[owner].villages |= bit(region);
    }

    int tile_in(const Field& field) const { return field.choice("tile", setup_.tiles.names); }

    void read_area(const std::string& name, const Field& field) {
        const int area = index_in(area_names(), "area", name, field);
        faults_.attempt_each([&] { return field.items(LongestList); },
                             [&](const Field& tile) {
                                 Pile bag = now().bag;
                                 now().put_on_display(setup_.tiles, area,
                                                      take(setup_.tiles, bag, tile_in(tile), tile));
                             });
    }

    void read_token(const std::string& name, const Field& field) {
        const Region region = region_named(name, field);
        if (setup_.map.colour[region] != Green) field.fail("only green regions have tokens");
        now().hunting_token[setup_.map.green_rank[region]] =
            take_token(setup_.hunting_tokens, hunting_tokens_, field);
        now().prey |= bit(region);
    }

    // Its ends may come in either order.
    int strait_named(const std::string& name, const Field& field) const {
        const Map& map = setup_.map;
        if (std::ranges::find(map.strait_names, name) == map.strait_names.end())
            for (int strait = 0; strait < map.straits(); ++strait)
                if (const auto [a, b] = map.strait_ends[strait];
                    name == map.names[b] + "-" + map.names[a])
                    return strait;
        return index_in(map.strait_names, "strait", name, field);
    }

    // Either {"points": 4, "owner": 0} or the points alone.
    void read_strait(const std::string& name, const Field& field) {
        const int strait = strait_named(name, field);
        if (has(straits_read_, strait)) field.fail("this strait is given twice");
        straits_read_ |= bit(strait);
        const bool full = field.table().get_if<Table::Dict>() != nullptr;
        if (full) field.allow_only({"points", "owner"});
        const int kind =
            take_token(setup_.strait_tokens, strait_tokens_, full ? field["points"] : field);
        now().strait_token[strait] = kind;

        Seat owner = Nobody;
        for (Seat seat = 0; seat < setup_.players; ++seat)
            if ((setup_.map.shores[strait] & ~now().tribes[seat].villages) == 0) owner = seat;
        if (full && field.find("owner")) owner = seat_in(field["owner"]);
        if (owner == Nobody) {
            now().unclaimed |= bit(strait);
        } else {
            now().tribes[owner].straits |= bit(strait);
            now().tribes[owner].points += setup_.strait_tokens.points[kind];
        }
    }

    int card_in(const Field& field, Colour colour) const {
        const int kind = field.choice("card", setup_.cards.names);
        if (setup_.cards[kind].colour != colour)
            field.fail(setup_.cards.names[kind], " is not ", deck_names()[colour]);
        return kind;
    }

    void draw_from(int deck, const Field& field) {
        if (now().deck_size[deck] == 0)
            field.fail("the game has only ", count(setup_.cards.deck[deck]), " ",
                       deck_names()[deck], " cards");
        --now().deck_size[deck];
    }

    int take_played(const Field& field, Colour colour) {
        const int kind = take(setup_.cards, state_.decks, card_in(field, colour), field);
        now().unplayed = setup_.cards.without(now().unplayed, kind);
        draw_from(colour, field);
        return kind;
    }

    // Adds the card to the pile, if it is named, and returns its colour.
    Colour take_hidden(const Field& field, Seat holder, Pile& pile) {
        int deck = 0;
        if (field.word().starts_with('?')) {
            deck = field.choice("unknown card", unknown_card_names());
            if (viewer_ == Nobody)
                field.fail("a table with unknown cards needs \"seat\", the player who sees it");
            if (viewer_ == holder) field.fail("seat ", holder, " knows its own cards");
        } else {
            const Cards& cards = setup_.cards;
            const int kind = take(cards, state_.decks, field.choice("card", cards.names), field);
            pile = cards.with(pile, kind);
            deck = cards[kind].colour;
        }
        draw_from(deck, field);
        return static_cast<Colour>(deck);
    }

    void read_tribe(Seat seat, const Field& entry) {
        faults_.attempt([&] {
            entry.allow_only({"hand", "tiles", "permanents", "objectives", "hunted"});
        });
        Tribe& tribe = now().tribes[seat];
        each_at(entry, "hand", [&](const Field& field) {
            ++tribe.held[take_hidden(field, seat, state_.secrets[seat].hand)];
        });
        each_at(entry, "tiles", [&](const Field& field) {
            const int design = take(setup_.tiles, now().bag, tile_in(field), field);
            if (has(tribe.tiles, design)) field.fail("a player cannot own the same tile twice");
            tribe.gain_tile(setup_.tiles, design);
        });
        each_at(entry, "permanents",
                [&](const Field& field) { tribe.show(setup_.cards, take_played(field, Orange)); });
        each_at(entry, "objectives",
                [&](const Field& field) { tribe.show(setup_.cards, take_played(field, Purple)); });
        each_at(entry, "hunted", [&](const Field& field) {
            const int kind = take_token(setup_.hunting_tokens, hunting_tokens_, field);
            tribe.hunted = setup_.hunting_tokens.with(tribe.hunted, kind);
            tribe.points += setup_.hunting_tokens.points[kind];
        });
    }

    void read_progress() {
        Progress& progress = now().progress;
        if (const auto field = root_.find("region")) {
            progress.arrival = field->choice("region", setup_.map.names);
            now().phase = Phase::Reward;
        }
        if (!root_.items_at("drawn", LongestList).empty()) now().phase = Phase::Keep;
        if (const auto field = root_.find("turns_left"); field && field->table() == Table(0))
            now().phase = Phase::Over;
        if (const auto field = root_.find("phase"))
            now().phase = static_cast<Phase>(field->choice("phase", phase_names()));

        progress.interrupted = now().phase == Phase::Invention || now().phase == Phase::Raid;
        if (progress.interrupted) progress.played |= bit(Yellow);
        if (const auto field = root_.find("interrupted")) progress.interrupted = field->boolean();
        for (const Field& field : root_.items_at("played", LongestList))
            progress.played |= bit(field.choice("deck", deck_names()));
        if (const auto field = root_.find("in_force")) read_card_in_force(*field);
    }

    void read_card_in_force(const Field& field) {
        const Cards& cards = setup_.cards;
        const Card& card = cards[card_in(field, Yellow)];
        if (card.boost == Boost::FreeTile || card.boost == Boost::StealTile)
            field.fail("this card acts at once: give the phase instead");
        const Word spent = cards.minus(cards.all, now().unplayed);
        if ((spent & cards.with_boost[static_cast<int>(card.boost)]) == 0)
            field.fail("a card in force has been played, so it belongs in \"spent\" too");
        now().progress.played |= bit(Yellow);
        now().progress.boost = card.boost;
        now().progress.extra_reach = card.amount;
    }

    void read_turn() {
        const int players = setup_.players;
        const std::optional<Field> player = root_.find("player");
        if (const auto turn = root_.find("turn")) {
            now().turn = turn->integer(0, players * setup_.max_turns);
        } else if (now().phase != Phase::Token && now().phase != Phase::Strait) {
            int rounds = 0;  // each village took about a turn
            for (const Tribe& tribe : now().tribes)
                rounds = std::max(rounds, count(tribe.villages));
            const Seat mover = player ? seat_in(*player) : std::max(viewer_, 0);
            now().turn = std::min(rounds, setup_.max_turns - 2) * players + mover + 1;
        }

        if (now().turn > 0) now().mover = (now().turn - 1) % players;
        while (now().turn == 0 && now().mover + 1 < players &&
               now().tribes[now().mover].held[Purple] > 0)
            ++now().mover;
        if (player && seat_in(*player) != now().mover)
            player->fail("turn ", +now().turn, " belongs to seat ", +now().mover);
    }

    void read_drawn() {
        Progress& progress = now().progress;
        const std::optional<Field> deck = root_.find("deck");
        if (deck) progress.deck = static_cast<Colour>(deck->choice("deck", deck_names()));
        for (const Field& field : root_.items_at("drawn", LongestList)) {
            const Colour colour =
                take_hidden(field, now().mover, state_.secrets[now().mover].drawn);
            if ((deck || progress.drawn > 0) && colour != progress.deck)
                field.fail("the cards are drawn from the ", deck_names()[progress.deck], " deck");
            progress.deck = colour;
            ++progress.drawn;
        }
    }

    // If the end must have been triggered, it is taken to be as recent as it can be.
    void read_turns_left() {
        const int most =
            std::min(setup_.players, setup_.players * setup_.max_turns - now().turn + 1);
        const bool turn_begins = now().phase == Phase::Action && now().progress.played == 0;
        if (const auto field = root_.find("turns_left"))
            now().turns_left = field->integer(now().phase == Phase::Over ? 0 : 1, most);
        else if (now().phase != Phase::Over &&
                 (now().turn > setup_.last_full_turn() ||
                  (turn_begins && now().turn > 1 && exhausted(setup_, now()))))
            now().turns_left = most;
    }

    void read_memory() {
        for (const auto& [seat, memory] : entries_at(root_, "memory"))
            for (const auto& [other, list] : memory.entries()) {
                Pile& pile =
                    state_.secrets[seat_named(seat, memory)].ruled_out[seat_named(other, list)];
                Pile box = setup_.cards.all;
                for (const Field& field : list.items(LongestList))
                    pile = setup_.cards.with(
                        pile,
                        take(setup_.cards, box, field.choice("card", setup_.cards.names), field));
            }
    }

    const Setup& setup_;
    const Field& root_;
    Seat viewer_;
    State state_;
    Pile hunting_tokens_;
    Pile strait_tokens_;
    Word straits_read_ = 0;
    Faults faults_;
};

}  // namespace

State Origin::state_from(const Table& table) const {
    const Field root(table);
    if (const auto seat = root.find("seat"))
        seat->fail("a table with a seat is a view, not a state");
    return Reader(setup_, root, Nobody).read([&](const State& state) { check(state); });
}

View Origin::view_from(const Table& table) const {
    const Field root(table);
    const Seat seat = root["seat"].integer(0, players() - 1);
    const auto check_as_seen = [&](const State& state) { check_view(setup_, view(state, seat)); };
    return view(Reader(setup_, root, seat).read(check_as_seen), seat);
}

}  // namespace nomads::origin
