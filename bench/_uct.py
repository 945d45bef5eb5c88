"""UCT in Python, on the native parts. A node is what its mover knows, found by key."""

import math
import random

import numpy as np

import nomads


class Node:
    def __init__(self, moves: list[nomads.Move]) -> None:
        self.moves, self.total = moves, 0
        self.visits, self.wins = np.zeros(len(moves)), np.zeros(len(moves))

    def select(self) -> int:
        if self.total < len(self.moves):
            return self.total
        bonus = np.sqrt(2 * math.log(self.total) / self.visits)
        return int((self.wins / self.visits + bonus).argmax())


def uct(view: nomads.View, simulations: int, rng: random.Random) -> nomads.Move:
    root = Node(view.legal_moves())
    table: dict[int, Node | None] = {view.key(): root}
    for _ in range(simulations):
        world, path = view.sample(rng.getrandbits(64)), []
        while (seat := world.player) is not None:
            if (key := world.view(seat).key()) not in table:
                table[key] = None  # most positions are never met again
                break
            if (node := table[key]) is None:
                node = table[key] = Node(world.legal_moves())
                rng.shuffle(node.moves)
            path.append((node, index := node.select(), seat))
            world.play(node.moves[index])
            if world.player is None:
                world.deal(rng.getrandbits(64))
        scores = world.playouts(1, seed=rng.getrandbits(64))[0].tolist()
        best = max(scores)
        for node, index, seat in path:
            node.total += 1
            node.visits[index] += 1
            if scores[seat] == best:
                node.wins[index] += 1 / scores.count(best)
    return root.moves[root.visits.argmax()]
