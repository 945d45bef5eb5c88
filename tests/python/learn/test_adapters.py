import copy
import pickle

import numpy as np
import pytest

import nomads

EVERY_TABLE = pytest.mark.parametrize(
    ("name", "players"),
    [*((name, n) for name in ("assyria", "origin") for n in (2, 3, 4)), ("connect_four", 2)],
)


def finish(env, seed=0):
    """Plays a Gymnasium game at random, and returns the rewards."""
    rng, rewards, over = np.random.default_rng(seed), [], False
    env.reset(seed=seed)
    while not over:
        _, reward, over, _, _ = env.step(rng.choice(np.flatnonzero(env.action_masks())))
        rewards.append(reward)
    return rewards


@pytest.mark.parametrize("library", ["gymnasium", "pettingzoo"])
@pytest.mark.filterwarnings("error:reset")
def test_options_for_a_reset_are_not_ignored_silently(library):
    pytest.importorskip(library)
    env = getattr(nomads, f"{library}_env")("origin")
    env.reset(options={})
    with pytest.warns(UserWarning, match="ignores .*max_turns"):
        env.reset(options={"max_turns": 5})


class TestPettingZoo:
    @pytest.fixture(autouse=True)
    def checks(self):
        return pytest.importorskip("pettingzoo.test")

    @EVERY_TABLE
    @pytest.mark.filterwarnings("ignore:Observation (is not|space for|numpy array is all zeros)")
    @pytest.mark.filterwarnings("ignore:reset.. has no options")
    def test_its_own_checks_pass(self, checks, name, players):
        checks.api_test(nomads.pettingzoo_env(name, players=players))
        checks.seed_test(lambda: nomads.pettingzoo_env(name, players=players))

    @pytest.mark.parametrize("reward", ["win", "score"])
    def test_each_agent_is_paid_what_its_seat_earned(self, reward):
        env = nomads.pettingzoo_env("assyria", players=3, reward=reward)
        env.reset(seed=1)
        totals = dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            observation, paid, over, _, _ = env.last()
            totals[agent] += paid
            env.step(None if over else observation["action_mask"].argmax())
        earned = env.position.scores if reward == "score" else env.position.returns
        assert list(totals.values()) == earned

    def test_an_illegal_action_changes_nothing_and_a_copy_goes_on(self):
        env = nomads.pettingzoo_env("origin", render_mode="ansi")
        env.reset(seed=1)
        twin = pickle.loads(pickle.dumps(env))
        with pytest.raises(ValueError, match="not legal"):
            env.step(env.last()[0]["action_mask"].argmin())
        for _ in range(40):
            action = env.last()[0]["action_mask"].argmax()
            env.step(action)
            twin.step(action)
        assert env.position == twin.position
        assert env.render() == twin.render() != ""


class TestGymnasium:
    @pytest.fixture(autouse=True)
    def checker(self):
        return pytest.importorskip("gymnasium.utils.env_checker")

    @EVERY_TABLE
    @pytest.mark.filterwarnings("ignore:an illegal action")
    def test_its_own_check_passes(self, checker, name, players):
        env = nomads.gymnasium_env(name, players=players, render_mode="ansi")
        with pytest.warns(UserWarning, match="not having a spec"):
            checker.check_env(env)

    def test_rewards_are_those_of_ones_own_seat(self):
        env = nomads.gymnasium_env("assyria", players=3, seat=2, reward="score")
        assert sum(finish(env)) == env.view.scores[2] > 0
        env = nomads.gymnasium_env("connect_four", opponents="mcts:simulations=200")
        assert sum(sum(finish(env, seed)) for seed in range(10)) <= 1
        assert {env.reset(seed=seed)[1]["seat"] for seed in range(10)} == {0, 1}

    def test_python_opponents_see_the_game_from_their_own_seats(self):
        class Follower:
            def reset(self):
                self.moves = []

            def observe(self, move):
                self.moves.append(move)

            def choose(self, view):
                assert nomads.Record(view.game, tuple(self.moves), view.seat).replay() == view
                return view.legal_moves()[-1]

        follower = Follower()
        finish(nomads.gymnasium_env("origin", players=3, opponents=follower))
        assert any("?" in move.text for move in follower.moves)

    def test_an_illegal_action_forfeits_with_a_warning(self):
        env = nomads.gymnasium_env("assyria")
        env.reset(seed=1)
        with pytest.warns(UserWarning, match="forfeits"):
            _, reward, over, _, info = env.step(env.action_masks().argmin())
        assert (reward, over, info["illegal"]) == (0, True, True)

    def test_a_copy_goes_on_from_the_same_position(self):
        env = nomads.gymnasium_env("origin", opponents="mcts:simulations=1,reuse=false")
        env.reset(seed=1)
        twin = copy.deepcopy(env)
        for _ in range(20):
            action = env.action_masks().argmax()
            assert (env.step(action)[0] == twin.step(action)[0]).all()

    def test_origins_limit_on_turns_is_a_scored_end_and_no_truncation(self):
        env, over = nomads.gymnasium_env("origin", seat=0, max_turns=4), False
        env.reset(seed=1)
        while not over:
            _, reward, over, truncated, _ = env.step(env.action_masks().argmax())
            assert not truncated
        own, other = env.view.scores
        assert reward == (1 + np.sign(own - other)) / 2

    def test_too_many_opponents_are_refused(self):
        with pytest.raises(ValueError, match="seats for 1"):
            nomads.gymnasium_env("assyria", opponents=["random", "greedy"])

    @pytest.mark.filterwarnings("error:an illegal action")
    def test_maskable_ppo_trains_on_it(self):
        contrib = pytest.importorskip("sb3_contrib")
        env = nomads.gymnasium_env("assyria", reward="score")
        model = contrib.MaskablePPO("MlpPolicy", env, n_steps=128, n_epochs=1, seed=1)
        before = model.policy.action_net.weight.detach().clone()
        model.learn(256)
        assert (model.policy.action_net.weight != before).any()
        assert all(episode["l"] > 30 for episode in model.ep_info_buffer)
        assert model.ep_info_buffer


class TestOpenSpiel:
    @pytest.fixture(autouse=True)
    def pyspiel(self):
        return pytest.importorskip("pyspiel")

    @staticmethod
    def deal(state, rng):
        while state.is_chance_node():
            outcomes, odds = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(rng.choice(outcomes, p=odds))

    @EVERY_TABLE
    def test_its_own_check_passes(self, pyspiel, name, players):
        game = nomads.openspiel_game(name, players=players)
        pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)

    def test_its_mcts_plays_a_whole_game_of_assyria(self):
        from open_spiel.python.algorithms import mcts

        game, rng = nomads.openspiel_game("assyria"), np.random.RandomState(1)
        bot = mcts.MCTSBot(game, 2, 3, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
        state = game.new_initial_state()
        while self.deal(state, rng) or not state.is_terminal():
            state.apply_action(bot.step(state))
        assert sum(state.returns()) == 1
        assert min(state.position.scores) > 0

    def test_its_ismcts_samples_worlds_that_the_mover_cannot_tell_apart(self):
        from open_spiel.python.algorithms import ismcts, mcts

        game, rng = nomads.openspiel_game("origin"), np.random.RandomState(1)
        state = game.new_initial_state()
        while self.deal(state, rng) or "?" not in state.information_state_string():
            state.apply_action(rng.choice(state.legal_actions()))
        seat = state.current_player()
        worlds = [state.resample_from_infostate(seat, rng.random) for _ in range(20)]
        assert {world.observation_string(seat) for world in worlds} == {state.observation_string()}
        assert len(set(map(str, worlds))) > 1
        bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2, 4, random_state=rng)
        assert bot.step(state) in state.legal_actions()

    @pytest.mark.parametrize("recall", [False, True])
    @pytest.mark.parametrize("name", ["assyria", "origin"])
    def test_an_observer_without_public_information_gives_ones_own_cards_alone(
        self, pyspiel, name, recall
    ):
        from open_spiel.python.observation import make_observation

        game, rng = nomads.openspiel_game(name, 3), np.random.default_rng(1)
        kind = pyspiel.IIGObservationType(public_info=False, perfect_recall=recall)
        observer, state = make_observation(game, kind), game.new_initial_state()
        for _ in range(60):
            self.deal(state, rng)
            state.apply_action(rng.choice(state.legal_actions()))
        assert observer.tensor is None
        for seat, tribe in enumerate(state.position.table()["tribes"]):
            told = observer.string_from(state, seat).splitlines()
            if name == "assyria":
                assert not told
            elif recall:
                seen = state.information_state_string(seat).splitlines()
                rival = state.information_state_string((seat + 1) % 3).splitlines()
                unseen = [own for own, its in zip(seen, rival, strict=True) if "?" in its]
                assert told == [move for move in unseen if "?" not in move] != []
            else:
                hand = [f"tribes.{seat}.hand.{k}: {card}" for k, card in enumerate(tribe["hand"])]
                assert [line for line in told if not line.startswith("memory.")] == hand != []

    def test_a_pickled_state_loads_in_a_new_process_with_its_options(self, run_python, tmp_path):
        state = nomads.openspiel_game("assyria", 3, influence="simple").new_initial_state()
        self.deal(state, np.random.default_rng(1))
        (tmp_path / "state").write_bytes(pickle.dumps(state))
        code = "import pickle; s = pickle.load(open('state', 'rb')); print(s.get_game().game, s)"
        done = run_python("-c", code, cwd=tmp_path)
        assert (done.returncode, done.stdout) == (0, f"{state.position.game} {state}\n"), (
            done.stderr
        )


def test_libraries_load_on_demand_and_a_missing_one_gives_its_install_command(run_python):
    code = """if True:
        import sys, nomads
        heavy = {"torch", "gymnasium", "pettingzoo", "pyspiel", "ray"}
        calls = [nomads.pettingzoo_env, nomads.gymnasium_env, nomads.openspiel_game]
        calls += [nomads.model_agent]
        nomads.vector_env("assyria", 1), nomads.selfplay("connect_four", 1, simulations=2)[0]
        assert not heavy & sys.modules.keys()
        sys.modules.update(dict.fromkeys(heavy))
        for call in calls:
            try:
                call("assyria")
            except ModuleNotFoundError as error:
                print(str(error).partition("pip install ")[2])
    """
    done = run_python("-c", code)
    extras = ["pettingzoo", "gymnasium", "openspiel", "train"]
    assert done.stdout.split() == [f"'.[{extra}]'" for extra in extras], done.stderr
