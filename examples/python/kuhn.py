"""Kuhn poker in Python. Try: nomads match kuhn mcts random --import kuhn"""

import nomads


@nomads.register_game
class Kuhn:
    """Kuhn poker, by Harold Kuhn

    Each seat stakes a chip and is dealt a card. In turn they pass, or bet a second chip. A pass
    after a bet folds. Otherwise the higher card wins. A state is the cards and the bids so far.
    """

    name = "kuhn"
    moves = ("pass", "bet")
    outcomes = ("J", "Q", "K")
    num_features = 11
    lead_scale = 8

    def start(self):
        return (), ()

    def player(self, state):
        cards, bids = state
        if len(cards) < 2:
            return "chance"
        return len(bids) % 2 if len(bids) < 2 or bids == ("pass", "bet") else None

    def chances(self, state):
        deck = [card for card in self.outcomes if card not in state[0]]
        return {card: 1 / len(deck) for card in deck}

    def legal_moves(self, state):
        return self.moves

    def play(self, state, move):
        cards, bids = state
        return ((*cards, move), bids) if len(cards) < 2 else (cards, (*bids, move))

    def scores(self, state):
        cards, bids = state
        if bids[-2:] == ("bet", "pass"):
            first_wins, chips = len(bids) == 2, 1
        else:
            first, second = map(self.outcomes.index, cards)
            first_wins, chips = first > second, 1 + ("bet" in bids)
        return (chips, -chips) if first_wins else (-chips, chips)

    def information(self, state, seat):
        cards, bids = state
        return cards[seat : seat + 1], bids

    def resample(self, state, seat, rng):
        (own, bids), dealt = self.information(state, seat), len(state[0])
        cards = rng.sample([card for card in self.outcomes if card not in own], dealt - len(own))
        return [*cards[:seat], *own, *cards[seat:], *bids]

    def features(self, state, seat):
        own, bids = self.information(state, seat)
        said = [bids[turn : turn + 1] == (move,) for turn in range(3) for move in self.moves]
        return [*(card in own for card in self.outcomes), *said, seat == 0, seat == 1]
