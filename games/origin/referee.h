// What each step does to the public position, and which step comes next. States, views and
// playouts all advance through this one class.
#pragma once

#include <utility>

#include "choices.h"
#include "notation.h"

namespace nomads::origin {

// Has the game run out of something? The limit on turns is apart from this.
inline bool exhausted(const Setup& setup, const Public& position) {
    const auto& deck_size = position.deck_size;
    return deck_size[Yellow] == 0 || deck_size[Orange] == 0 || deck_size[Purple] == 0 ||
           (position.bag | position.on_display()) == 0 || position.board.reserve == 0 ||
           count(position.board.occupied) > Villages * setup.players;
}

class Referee {
  public:
    Referee(const Setup& setup, Public& position) : setup_(setup), now_(position) {}

    void apply(Step step) {
        switch (step.verb) {
            case Verb::Pass: return pass();
            case Verb::Hunt: return hunt();
            case Verb::Cards: return draw_cards();
            case Verb::Tile: return take_tile(step.source, step.what);
            case Verb::Raid: return raid(step.source, step.what);
            case Verb::Evolve: return evolve(step.source, step.what);
            case Verb::Migrate:
            case Verb::Swap: return travel(step.source, step.what);
            case Verb::Play: return play_card(step.what);
            case Verb::Deal:
            case Verb::UnseenDeal: return deal();
            case Verb::Keep:
            case Verb::UnseenKeep: return keep();
            case Verb::Discard:
            case Verb::UnseenDiscard: return discard();
            case Verb::Reveal: return reveal(step.what);
            case Verb::Token: return place_hunting_token(step.what);
            case Verb::Strait: return place_strait_token(step.what);
        }
    }

    // The set-up.

    void set_up() {
        if (now_.prey != map().coloured[Green])
            now_.phase = Phase::Token;
        else if (now_.unclaimed != first(map().straits()))
            now_.phase = Phase::Strait;
        else
            fill_display();
    }

    void place_hunting_token(int kind) {
        now_.hunting_token[count(now_.prey)] = kind;
        now_.prey |= only_lowest(map().coloured[Green] & ~now_.prey);
        set_up();
    }

    void place_strait_token(int kind) {
        const int strait = count(now_.unclaimed);
        now_.strait_token[strait] = kind;
        now_.unclaimed |= bit(strait);
        set_up();
    }

    // The action step.

    void evolve(Pawn pawn, Region region) {
        now_.board.bring_in(pawn, region);
        mover().villages |= bit(region);
        arrive(region);
    }

    // A migration, or a swap if the region is occupied.
    void travel(Region from, Region to) {
        const Regions both = bit(from) | bit(to);
        if (has(now_.board.occupied, to))
            for (Seat seat = 0; seat < setup_.players; ++seat) {
                Tribe& rival = now_.tribes[seat];
                rival.villages ^= only_if(has(rival.villages, to), both);
                if (seat != now_.mover) claim_straits(rival, from);
            }
        now_.board.exchange(from, to);
        mover().villages ^= both;
        arrive(to);
    }

    void pass() { now_.phase == Phase::Action ? finish_turn() : finish_reward(); }

    // The reward step.

    void hunt() {
        const Region region = progress().arrival;
        const int kind = std::exchange(now_.hunting_token[map().green_rank[region]], 0);
        now_.prey ^= bit(region);
        mover().hunted = setup_.hunting_tokens.with(mover().hunted, kind);
        mover().points += setup_.hunting_tokens.points[kind];
        finish_reward();
    }

    void draw_cards() { start_draw(Phase::DrawToKeep, choices().reward_colour()); }

    void take_tile(int area, int design) {
        now_.take_from_display(setup_.tiles, area, design);
        mover().gain_tile(setup_.tiles, design);
        if (now_.phase != Phase::Reward) return carry_on();

        const Colour colour = choices().reward_colour();
        if (choices().can_draw()) return start_draw(Phase::Draw, colour);
        if (colour == Brown && (area == Brown || mover().power[AnyArea] != 0) &&
            !choices().second_tiles().empty())
            now_.phase = Phase::SecondTile;
        else
            finish_reward();
    }

    // Cards.

    void play_card(int kind) {
        const Card& card = setup_.cards[kind];
        now_.unplayed = setup_.cards.without(now_.unplayed, kind);
        --mover().held[card.colour];
        progress().played |= bit(card.colour);

        if (card.colour != Yellow) {
            mover().show(setup_.cards, kind);
            if (card.colour == Purple && now_.deck_size[Purple] > 0) {
                progress().interrupted = true;
                start_draw(Phase::Draw, Purple);
            }
        } else if (card.boost == Boost::FreeTile || card.boost == Boost::StealTile) {
            progress().interrupted = true;
            now_.phase = card.boost == Boost::FreeTile ? Phase::Invention : Phase::Raid;
        } else {
            progress().boost = card.boost;
            progress().extra_reach = card.amount;
        }
    }

    void raid(Seat victim, int design) {
        now_.tribes[victim].lose_tile(setup_.tiles, design);
        mover().gain_tile(setup_.tiles, design);
        carry_on();
    }

    void deal() {
        const int left = --now_.deck_size[progress().deck];
        if (now_.phase == Phase::Draw) return take_into_hand();
        if (++progress().drawn == mover().cards_to_choose_from() || left == 0)
            now_.phase = Phase::Keep;
    }

    void keep() {
        now_.deck_size[progress().deck] += std::exchange(progress().drawn, 0) - 1;
        take_into_hand();
    }

    void discard() {
        --mover().held[Purple];
        ++now_.deck_size[Purple];
        carry_on();
    }

    // After the turn.

    void reveal(int design) {
        now_.put_on_display(setup_.tiles, lowest(now_.short_areas), design);
        fill_display();
    }

  private:
    const Map& map() const { return setup_.map; }
    Tribe& mover() { return now_.tribes[now_.mover]; }
    Progress& progress() { return now_.progress; }
    Choices choices() const { return {setup_, now_}; }

    void arrive(Region region) {
        claim_straits(mover(), region);
        progress().arrival = region;
        now_.phase = Phase::Reward;
    }

    void claim_straits(Tribe& tribe, Region region) {
        if ((map().across[region] & tribe.villages) == 0) [[likely]]
            return;
        for (const int strait : members(map().straits_at[region] & now_.unclaimed))
            if ((map().shores[strait] & ~tribe.villages) == 0) {
                now_.unclaimed ^= bit(strait);
                tribe.straits |= bit(strait);
                tribe.points += setup_.strait_tokens.points[now_.strait_token[strait]];
            }
    }

    void start_draw(Phase phase, Colour deck) {
        now_.phase = phase;
        progress().deck = deck;
    }

    void take_into_hand() {
        ++mover().held[std::exchange(progress().deck, {})];
        if (mover().held[Purple] > mover().objective_limit())
            now_.phase = Phase::Discard;
        else
            carry_on();
    }

    // After a further step: back to the step that a card interrupted, or on to the next.
    void carry_on() {
        if (std::exchange(progress().interrupted, false))
            now_.phase = progress().arrival == NoRegion ? Phase::Action : Phase::Reward;
        else if (now_.turn == 0) [[unlikely]]
            offer_starting_objective(now_.mover + 1);
        else
            finish_reward();
    }

    void finish_reward() {
        const Boost boost = progress().boost;
        if (boost != Boost::ExtraReward && boost != Boost::ExtraAction) return finish_turn();
        progress().boost = Boost::None;
        if (boost == Boost::ExtraAction) progress().arrival = NoRegion;
        now_.phase = boost == Boost::ExtraAction ? Phase::Action : Phase::Reward;
    }

    void finish_turn() {
        progress() = {};
        fill_display();
    }

    void fill_display() {
        if (now_.bag != 0 && now_.short_areas != 0)
            now_.phase = Phase::Reveal;
        else if (now_.turn == 0) [[unlikely]]
            offer_starting_objective(0);
        else
            next_turn();
    }

    void offer_starting_objective(Seat seat) {
        if (setup_.starting_objective && seat < setup_.players && now_.deck_size[Purple] > 0) {
            now_.mover = seat;
            return start_draw(Phase::DrawToKeep, Purple);
        }
        now_.turn = 1;
        now_.mover = 0;
        now_.phase = Phase::Action;
    }

    void next_turn() {
        if (now_.turns_left == 0) {
            if (exhausted(setup_, now_) || now_.turn >= setup_.last_full_turn())
                now_.turns_left = setup_.players;
        } else if (--now_.turns_left == 0) {
            now_.phase = Phase::Over;
            return;
        }
        ++now_.turn;
        now_.mover = only_if(now_.mover + 1 < setup_.players, now_.mover + 1);
        now_.phase = Phase::Action;
    }

    const Setup& setup_;
    Public& now_;
};

}  // namespace nomads::origin
