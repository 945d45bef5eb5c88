"""How much of a batched search's time is the library's, and how much the PyTorch model's."""

import argparse
import statistics
import time
from typing import Any

import torch
from _common import spread_choices

import nomads
from nomads._agents.pytorch.models import DefaultModel

WIDTH = 128  # as AlphaZero trains it


class TimedModel(DefaultModel):
    seconds = 0.0
    leaves = 0

    def forward(self, features: torch.Tensor, *legal: Any) -> tuple[torch.Tensor, torch.Tensor]:
        began = time.perf_counter()
        answer = super().forward(features, *legal)
        self.seconds += time.perf_counter() - began
        self.leaves += len(features)
        return answer


def measured(model: TimedModel, views: list[nomads.View], seed: int) -> tuple[float, float]:
    """Leaves a second in a round of self-play, and the share of the time outside the model."""
    model.seconds = model.leaves = 0
    agent, natives = nomads.model_agent(model, threads=1), [view._native for view in views]
    began = time.perf_counter()
    agent._search_each(views[0].game, natives, [seed + i for i in range(len(views))])
    seconds = time.perf_counter() - began
    return model.leaves / seconds, 1 - model.seconds / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a size that takes a few seconds")
    searches, runs = (4, 1) if parser.parse_args().quick else (256, 5)
    print(f"{searches} searches of 100 simulations, two players, one thread, the median of {runs}")
    for name in ("assyria", "origin"):
        game = nomads.game(name)
        model = TimedModel(game, WIDTH, 1)
        views = spread_choices(nomads.match(game, ["greedy"], searches, seed=1).records)
        rounds = [measured(model, views, seed) for seed in range(runs)]
        rate, share = map(statistics.median, zip(*rounds, strict=True))
        print(f"{name:8}{rate:9,.0f} leaves a second, {share:.0%} of the time outside the model")


if __name__ == "__main__":
    main()
