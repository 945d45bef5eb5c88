"""The native network, from Python and in PyTorch."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import nomads
from nomads._formats.stamps import stamped_game
from nomads._formats.tensors import read_header

SHIPPED = sorted(Path(nomads.__file__).parent.glob("_games/*/weights/**/*.safetensors"))


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_pytorch_agrees_with_the_native_network_for_any_seat_at_any_step(path, random_states):
    torch = pytest.importorskip("torch")
    game = stamped_game(read_header(path))
    states = [state for state in random_states(game) if not state.is_over]
    views = [state.view(seat) for state in states for seat in range(game.players)]
    network = nomads.network(game, path)
    opinion, module = network.evaluate(views), network.to_torch()
    with torch.no_grad():
        found = module(*module.inputs(views))
    for native, own, margin in zip((opinion.win, opinion.lead), found, (0.01, 0.25), strict=True):
        by_seat = [np.roll(row, view.seat) for row, view in zip(own.numpy(), views, strict=True)]
        assert np.abs(native - by_seat).max() < margin


def test_an_opinion_is_the_one_that_search_starts_from(midgame):
    state = midgame("assyria", 3)
    for entry in nomads.search(state, agent="net", simulations=0, merge=False).moves:
        view = state.view(state.player)
        view.play(entry.move)
        opinion = nomads.network(state.game).evaluate([view])
        assert opinion.win[0, view.seat] == pytest.approx(entry.value, abs=1e-5)
        assert opinion.lead[0, view.seat] == pytest.approx(entry.lead, abs=1e-3)


def test_a_game_that_is_over_has_its_result_and_no_views_give_no_rows(random_states):
    *_, end = random_states(nomads.game("origin", 3))
    network = pickle.loads(pickle.dumps(nomads.network(end.game)))
    assert network.evaluate([end.view(1)]).win[0].tolist() == pytest.approx(end.returns)
    assert network.evaluate([]).lead.shape == (0, 3)


def test_the_round_trip_changes_nothing_and_a_fine_tuned_copy_plays_natively(tmp_path):
    torch = pytest.importorskip("torch")
    game, path = nomads.game("origin"), tmp_path / "tuned.safetensors"
    data = nomads.selfplay(game, 2, agent="net:simulations=0", seed=1)
    views = [
        data.records[number].replay(step).view(seat)
        for number, step, seat in zip(data.game_index, data.step, data.player, strict=True)
    ]
    shipped = nomads.network(game)
    module = shipped.to_torch()
    nomads.Network.from_torch(module).save(path)
    assert (nomads.network(game, path).evaluate(views).win == shipped.evaluate(views).win).all()

    batch = next(iter(torch.utils.data.DataLoader(data, batch_size=len(data))))
    optimizer = torch.optim.Adam(module.parameters(), 1e-4)
    for _ in range(10):
        optimizer.zero_grad()
        _, lead = module(batch["features"], batch["lead_now"])
        (lead - batch["final_lead"]).square().mean().backward()
        optimizer.step()
    nomads.Network.from_torch(module).save(path)

    def error(network):
        own = network.evaluate(views).lead[np.arange(len(data)), data.player]
        return np.abs(own - data.final_leads[:, 0]).mean()

    assert error(nomads.network(game, path)) < 0.9 * error(shipped)
    agents = [f"net:simulations=0,weights={path}", "greedy"]
    assert nomads.match(game, agents, 20, seed=1).interval[0] > 0.5


def test_bad_input_is_named(midgame):
    torch = pytest.importorskip("torch")
    network, state = nomads.network("origin"), midgame("origin")
    with pytest.raises(TypeError, match=r"views\[1\] is a State"):
        network.evaluate([state.view(0), state])
    with pytest.raises(ValueError, match=r"views\[0\] is from another game.*3 players"):
        network.evaluate([midgame("origin", 3).view(0)])
    with pytest.raises(ValueError, match="no weights ship"):
        nomads.network("connect_four")
    with pytest.raises(TypeError, match="not Linear"):
        nomads.Network.from_torch(torch.nn.Linear(1, 1))
    module = network.to_torch()
    module.dense["bias"].data[0] = np.nan
    with pytest.raises(ValueError, match=r"dense\.bias is not finite"):
        nomads.Network.from_torch(module)
