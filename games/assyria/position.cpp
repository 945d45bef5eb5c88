// Reading a position from a table that a person may have written. Here each field is read and
// the gaps are filled; whether the whole is possible is for invariants.cpp to say.
#include <utility>

#include "../../core/faults.h"
#include "../../core/field.h"
#include "assyria.h"
#include "notation.h"
#include "rules.h"

namespace nomads::assyria {
namespace {

constexpr int MaxScore = 999;
constexpr int LongestList = 64;

int named(const Field& field, int (*read)(std::string_view)) {
    const std::string name = field.word();
    return field.blame([&] { return read(name); });
}

bool is_list(const Field& field) { return field.table().get_if<Table::List>() != nullptr; }
bool is_text(const Field& field) { return field.table().get_if<std::string>() != nullptr; }
bool is_gap(const Field& place) {
    return place.is_null() || place.word() == "-" || place.word().empty();
}

class Reader {
  public:
    Reader(const Assyria& game, const Table& table)
        : game_(game), root_(table), players_(game.players()) {}

    State read() {
        state_.deck = FoodDeck;
        state_.round = 1;
        state_.phase = Phase::Harvest;
        // The rules can be checked only if it is known when the position is, and whose turn.
        bool dated = faults_.attempt([&] { read_keys(); });
        dated &= faults_.attempt([&] { state_.round = number("round", 1, NumRounds, 1); });
        dated &= faults_.attempt([&] { read_phase(); });
        dated &= faults_.attempt([&] { read_order(); });
        faults_.attempt([&] { read_expansions(); });
        dated &= faults_.attempt([&] { read_tribes(); });
        faults_.attempt([&] { read_dignitaries(); });
        for (const int corner : members(set_at(root_, "wells", corner_named)))
            state_.wells = state_.wells | Corner[corner];
        faults_.attempt([&] { read_market(); });
        each_at(root_, "discard", [&](const Field& card) {
            state_.discard = with(state_.discard, Card[take(card)]);
        });
        if (dated && faults_.attempt([&] {
                read_actor();
                read_progress();
            }))
            faults_.follow_with([&] { game_.check(state_); });
        faults_.throw_any();
        return state_;
    }

  private:
    void each_at(const Field& parent, std::string_view key, auto step) {
        faults_.attempt_each([&] { return parent.items_at(key, LongestList); }, step);
    }

    Word set_at(const Field& parent, std::string_view key, int (*parse)(std::string_view)) {
        Word set = 0;
        each_at(parent, key, [&](const Field& item) {
            const int member = named(item, parse);
            if (has(set, member)) item.fail(item.word(), " is listed twice");
            set |= bit(member);
        });
        return set;
    }

    void read_keys() const {
        root_.allow_only({"round",    "order",       "expansion", "market",         "wells",
                          "discard",  "dignitaries", "tribes",    "expansion_deck", "player",
                          "scores",   "camels",      "phase",     "draft",          "columns",
                          "to_place", "hungry",      "feeding",   "to_feed",        "raised",
                          "offered",  "bought"});
    }

    void read_phase() {
        if (const auto phase = root_.find("phase")) {
            state_.phase = static_cast<Phase>(phase->choice("phase", phase_names()));
        } else if (market_is_harvested()) {
            state_.phase = Phase::Expand;
            fail_in("phase", "it is missing, and the market is not the two rows of ", players_ + 1,
                    " cards of a harvest. If the harvest is over, add a phase, such as ",
                    "\"expand\" or \"spend\"");
        }
    }

    // It has at most what a harvest leaves, though the tribes do not hold all the other cards.
    bool market_is_harvested() const {
        std::size_t places = 0;
        for (const Field& item : root_.items_at("market", LongestList))
            places += is_list(item) ? item.items(LongestList).size() : 1;
        std::size_t held = 0;
        for (const Field& tribe : root_.items_at("tribes", LongestList))
            held += tribe.items_at("hand", LongestList).size();
        return root_.find("market") && places <= 2 && std::cmp_less(held + 4, count(FoodDeck));
    }

    int number(std::string_view key, int least, int most, int otherwise) const {
        const auto field = root_.find(key);
        return field ? field->integer(least, most) : otherwise;
    }

    std::vector<Field> per_seat(std::string_view key) const {
        std::vector<Field> items = root_.items_at(key, LongestList);
        if (root_.find(key) && std::ssize(items) != players_)
            root_[key].fail("needs an entry for each of the ", players_, " players, but has ",
                            items.size());
        return items;
    }

    // Whatever is not listed anywhere stays in the deck. Returns the card's kind.
    int take(const Field& card) {
        const int kind = named(card, food_card_named);
        if ((state_.deck & Card[kind]) == 0)
            card.fail("the game has only ", copies_of(kind), " copies of ", card_names()[kind],
                      ", in the hands, the market and the discards together");
        state_.deck = without(state_.deck, Card[kind]);
        return kind;
    }

    void read_order() {
        for (Seat seat = 0; seat < players_; ++seat) state_.order[seat] = seat;
        int turn = 0;
        Word seen = 0;
        for (const Field& item : per_seat("order")) {
            const Seat seat = item.integer(0, players_ - 1);
            if (has(seen, seat)) item.fail("seat ", seat, " is listed twice");
            seen |= bit(seat);
            state_.order[turn++] = seat;
        }
    }

    // Moves a card of this value out of a set of expansion cards.
    static int take_expansion(const Field& card, std::uint8_t& cards) {
        const int value = card.integer(LeastExpansion, MostExpansion);
        if ((cards & ExpansionsOf[value]) == 0)
            card.fail("the expansion deck has only ", count(ExpansionsOf[value]), " cards of ",
                      value);
        cards ^= bit(highest(cards & ExpansionsOf[value]));
        return value;
    }

    void read_expansions() {
        std::vector<Field> turned;
        if (const auto field = root_.find("expansion"))
            turned = is_list(*field) ? field->items(3) : std::vector{*field};
        std::uint8_t unseen = ExpansionDeck;
        if (reign_of(state_.round) == 0) state_.expansions[0] = FirstExpansion;
        for (std::size_t i = 0; i < turned.size(); ++i)
            state_.expansions[i] = reign_of(state_.round) == 0 && i == 0
                                       ? turned[i].integer(LeastExpansion, MostExpansion)
                                       : take_expansion(turned[i], unseen);

        std::uint8_t& deck = state_.expansion_deck;
        for (const Field& card : root_.items_at("expansion_deck", LongestList))
            deck |= only_lowest(ExpansionsOf[take_expansion(card, unseen)] & ~deck);
        if (root_.find("expansion_deck")) return;

        // Earlier reigns' cards are unknown, so keep the deck as near to its full mix as can be.
        deck = unseen;
        const int size = NumRounds - state_.round + (state_.phase == Phase::Reveal ? 2 : 1);
        const auto share = [&](int value) {
            return 4 * count(deck & ExpansionsOf[value]) / count(ExpansionsOf[value]);
        };
        while (count(deck) > size) {
            const int fullest =
                std::max({3, 2, 4}, [&](int a, int b) { return share(a) < share(b); });
            deck ^= bit(highest(deck & ExpansionsOf[fullest]));
        }
    }

    void raise(Hexes site, int levels) {
        if (levels >= 2) state_.second_levels |= site;
        if (levels == 3) state_.third_levels |= site;
    }

    // In a list, a hex may be followed by its levels: "b5 2", or "b5", 2.
    void list_ziggurats(const Field& list, Tribe& tribe) {
        Hexes site = 0;
        faults_.attempt_each(
            [&] { return list.items(LongestList); },
            [&](const Field& item) {
                std::string text = is_text(item) ? item.word() : concat(item.integer(1, 3));
                std::ranges::replace(text, ':', ' ');
                for (const std::string& word : words_of(text)) {
                    if (site != 0 && word.size() == 1) {
                        const Names levels = {"1", "2", "3"};
                        raise(std::exchange(site, 0),
                              1 + item.blame([&] { return index_of("level", word, levels); }));
                        continue;
                    }
                    site = bit(item.blame([&] { return hex_named(word); }));
                    if ((tribe.ziggurats & site) != 0) item.fail(word, " is listed twice");
                    tribe.ziggurats |= site;
                }
            });
    }

    void read_ziggurats(const Field& field, Tribe& tribe) {
        if (is_list(field)) return list_ziggurats(field, tribe);
        faults_.attempt_each([&] { return field.entries(); },
                             [&](const auto& entry) {
                                 const Hexes site =
                                     bit(field.blame([&] { return hex_named(entry.first); }));
                                 tribe.ziggurats |= site;
                                 raise(site, entry.second.integer(1, 3));
                             });
    }

    void read_tribe(const Field& field, Tribe& tribe) {
        faults_.attempt([&] { field.allow_only({"huts", "ziggurats", "hand", "offering"}); });
        tribe.huts = set_at(field, "huts", hex_named);
        if (const auto ziggurats = field.find("ziggurats")) read_ziggurats(*ziggurats, tribe);
        each_at(field, "hand", [&](const Field& card) {
            const int kind = named(card, card_named) == Plow ? Plow : take(card);
            if ((tribe.hand & Card[kind] & Card[Plow]) != 0)
                card.fail("a tribe holds at most one plow");
            tribe.hand = with(tribe.hand, Card[kind]);
        });
        if (const auto offering = field.find("offering"))
            tribe.offering = offering->integer(0, MaxOffering);
    }

    void each_tribe(std::string_view key, auto step) {
        Seat seat = 0;
        faults_.attempt_each([&] { return per_seat(key); },
                             [&](const Field& field) { step(field, state_.tribes[seat++]); });
    }

    void read_tribes() {
        if (per_seat("tribes").empty()) root_.fail("\"tribes\" is missing");
        each_tribe("tribes", [&](const Field& field, Tribe& tribe) { read_tribe(field, tribe); });
        each_tribe("scores", [](const Field& field, Tribe& tribe) {
            tribe.gain(field.integer(0, MaxScore));
        });
        each_tribe("camels", [](const Field& field, Tribe& tribe) {
            tribe.camels = field.integer(0, MaxCamels);
        });
    }

    void read_dignitaries() {
        const auto court = root_.find("dignitaries");
        if (!court) return;
        court->allow_only(dignitary_names(), "dignitary");
        for (const Dignitary dignitary : {High, Middle, Low}) {
            int chair = lowest(ChairsAt[dignitary]);
            const auto seated = [&] {
                return court->items_at(dignitary_names()[dignitary], count(ChairsAt[dignitary]));
            };
            faults_.attempt_each(seated, [&](const Field& seat) {
                Tribe& tribe = state_.tribes[seat.integer(0, players_ - 1)];
                tribe.chairs |= bit(chair++);
            });
        }
    }

    void read_market() {
        for (const Field& card : root_.items_at("draft", LongestList)) {
            if (state_.phase != Phase::Deal && state_.phase != Phase::Draft)
                root_["draft"].fail("belongs to the phases deal and draft");
            state_.spare = with(state_.spare, Card[take(card)]);
        }
        if (state_.phase > Phase::Harvest) {  // the rows no longer matter
            for (const Field& item : root_.items_at("market", LongestList))
                for (const Field& card :
                     is_list(item) ? item.items(LongestList) : std::vector{item})
                    faults_.attempt([&] {
                        if (!is_gap(card)) state_.spare = with(state_.spare, Card[take(card)]);
                    });
            return;
        }
        int row = 0;
        for (const Field& line : root_.items_at("market", LongestList)) {
            if (!is_list(line) || row == 2)
                line.fail("in a harvest the market is two rows, each a list of cards. If the ",
                          "harvest is over, add a phase, such as \"expand\" or \"spend\"");
            int column = 0;
            for (const Field& card : line.items(players_ + 1)) {
                if (!is_gap(card))
                    faults_.attempt([&] { state_.market[row][column] = take(card) + 1; });
                else if (row == 0)
                    gaps_ |= bit(column);
                ++column;
            }
            ++row;
        }
    }

    // Returns how many have been taken.
    int read_columns() {
        int turn = 0;
        for (const Field& column : root_.items_at("columns", players_ - 1))
            state_.tribes[state_.order[turn++]].column = column.integer(1, players_ + 1);
        if (turn > 0 || gaps_ == 0) return turn;
        if (several(gaps_))
            root_.fail("\"columns\" is missing: list the columns taken so far, in turn order");
        state_.tribes[state_.order[0]].column = lowest(gaps_) + 1;
        return 1;
    }

    // Where the pieces do not tell who moves, it is the first in the order unless `player` says.
    void read_actor() {
        const Phase phase = state_.phase;
        const auto player = root_.find("player");
        if (phase == Phase::Reveal || phase == Phase::Sow || phase == Phase::Deal ||
            phase == Phase::Ended) {
            if (player)
                player->fail("nobody moves in the phase ", phase_names()[static_cast<int>(phase)]);
            state_.actor = phase == Phase::Ended ? Over : Chance;
            return;
        }
        int turn = 0;
        if (phase == Phase::Harvest) turn = read_columns();
        if (phase == Phase::Start) turn = count(state_.occupied(players_));
        if (phase == Phase::Draft) turn = count(state_.spare) - 1;
        if (player)
            turn =
                static_cast<int>(std::ranges::find(state_.order, player->integer(0, players_ - 1)) -
                                 state_.order.begin());
        state_.turn = std::clamp(turn, 0, players_ - 1);
        state_.actor = static_cast<std::int8_t>(state_.order[state_.turn]);
    }

    // Whether the phase is one from `from` to `to`. Otherwise these keys must be absent.
    bool during(Phase from, Phase to, const Names& keys) const {
        if (state_.phase >= from && state_.phase <= to) return true;
        for (const std::string& key : keys)
            if (const auto field = root_.find(key))
                field->fail("belongs to the phase ", phase_names()[static_cast<int>(from)],
                            ", but the phase is ", phase_names()[static_cast<int>(state_.phase)]);
        return false;
    }

    void read_progress() {
        during(Phase::Harvest, Phase::Harvest, {"columns"});
        if (state_.phase == Phase::Sow) {
            state_.left = 2 * (players_ + 1) - state_.cards_in_rows();
            refill_deck(state_);
        }
        if (state_.phase == Phase::Deal) state_.left = std::max(0, players_ - count(state_.spare));
        if (during(Phase::Expand, Phase::Expand, {"to_place"}))
            state_.left = number("to_place", 1, MostExpansion,
                                 std::max(0, huts_to_place(state_.mover(), state_.expansion())));
        if (during(Phase::Supply, Phase::Feed, {"hungry"}))
            state_.hungry =
                root_.find("hungry") ? set_at(root_, "hungry", hex_named) : state_.mover().huts;
        if (during(Phase::Feed, Phase::Feed, {"feeding", "to_feed"})) {
            state_.feeding = static_cast<Food>(root_["feeding"].choice("food", food_names()));
            state_.left = number("to_feed", 1, 3, 1);
        }
        if (during(Phase::Spend, Phase::Spend, {"raised", "offered", "bought"})) {
            const auto bought = root_.find("bought");
            state_.spending.raised = set_at(root_, "raised", hex_named);
            state_.spending.offered = number("offered", 0, MaxOfferPerRound, 0);
            state_.spending.bought = bought && bought->boolean() ? 1 : 0;
        }
    }

    const Assyria& game_;
    Field root_;
    int players_;
    State state_{};
    Faults faults_;
    Word gaps_ = 0;  // the columns whose first card is marked as gone
};

}  // namespace

State Assyria::state_from(const Table& table) const { return Reader(*this, table).read(); }

}  // namespace nomads::assyria
