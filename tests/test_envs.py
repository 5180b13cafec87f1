"""The environments pass their libraries' own checks, and pay what the rules say."""

import warnings
from importlib import import_module

import pytest

import rpsls
from tests.support.command import ROOT

pytest.importorskip("pettingzoo", reason="the extra rl is not installed")
import gymnasium
from gymnasium.utils.env_checker import check_env

from rpsls import envs

with warnings.catch_warnings(action="ignore"):
    from pettingzoo import test as zoo

GAMES = ["glico", "rpsls", "hidden-threat", "hidden-threat-simple"]


# PettingZoo's checks offer advice as warnings, such as against a dict for a mask.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", GAMES)
def test_pettingzoos_checks(game):
    zoo.api_test(envs.env(game), 300)
    zoo.parallel_api_test(envs.parallel_env(game), 300)
    zoo.seed_test(lambda: envs.env(game), 100)


@pytest.mark.parametrize("name", ["RPSLS", "Classic", "HiddenThreat", "HiddenThreatSimple"])
def test_gymnasiums_check(name):
    check_env(gymnasium.make(f"rpsls/{name}-v0", render_mode="ansi").unwrapped)


def test_a_round_pays_its_points_and_is_seen_from_each_side():
    env = envs.parallel_env("glico", rounds=2, history=2)
    env.reset(seed=1)
    env.step({"player_0": 0, "player_1": 2})
    seen, rewards, over, _, _ = env.step({"player_0": 0, "player_1": 1})
    assert (rewards, all(over.values())) == ({"player_0": -6, "player_1": 6}, True)
    assert seen["player_1"].tolist() == [0, 1, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0]
    assert "Paper covers rock" in env.render()


def test_the_second_to_act_does_not_see_the_first_move():
    env = envs.env("classic")
    env.reset()
    env.step(1)
    assert not env.last()[0].any()


def test_an_illegal_action_is_never_swapped_for_another():
    env = envs.gym_env("hidden-threat", "ensign")
    _, info = env.reset(seed=1)
    with pytest.raises(rpsls.IllegalMove, match="An action is from 0"):
        env.step(-1)
    _, reward, over, _, info = env.step(info["action_mask"].argmin())
    assert (reward, over, info["illegal_action"]) == (-1, True, True)


@pytest.mark.parametrize("seed", range(5))
def test_every_legal_card_move_has_an_action(seed):
    env = envs.gym_env("hidden-threat", ["ensign", "random"])
    (_, info), over = env.reset(seed=seed), False
    env.action_space.seed(seed)
    while not over:
        seen, reward, over, _, info = env.step(env.action_space.sample(info["action_mask"]))
        assert seen in env.observation_space
    assert (abs(reward), info["illegal_action"]) == (1, False)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_plugins_own_encoding(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs" / "examples" / "goofspiel")
    game = rpsls.Catalogue([import_module("rpsls_goofspiel")]).load("goofspiel")
    zoo.parallel_api_test(envs.parallel_env(game, rounds=13), 50)


def test_an_agent_gets_both_fleets_of_the_card_game():
    env, screens = envs.gym_env("hidden-threat", render_mode="ansi"), []
    for seed in range(12):
        env.reset(seed=seed)
        screens.append(env.render())
    assert {"(blue): " in screen for screen in screens} == {True, False}
