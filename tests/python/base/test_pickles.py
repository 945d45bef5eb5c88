"""Objects that release 0.1.0 pickled, when its modules had other names."""

import pickle
from pathlib import Path

import nomads

SAMPLE = Path(__file__).parents[2] / "samples" / "objects-1.pickle"


def test_the_pickles_of_the_first_release_load_and_work():
    old = pickle.loads(SAMPLE.read_bytes())
    state = nomads.game("connect_four").new_state()
    state.play(old["move"])
    assert (old["state"], old["view"]) == (state, state.view(1))
    assert {old["agent"].choose(state), old["result"].best} <= set(state.legal_moves())
    assert isinstance(old["report"], nomads.MatchReport)
    assert old["report"].records[0] == old["record"]
    assert old["record"].replay().is_over
    assert old["env"].step([3, 3]).player.tolist() == [1, 1]
    assert old["review"].to_dict()["seat"] == 0
    assert old["selfplay"].records[0].replay().is_over
