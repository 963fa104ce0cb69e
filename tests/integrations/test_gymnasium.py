import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import showdown
from showdown import InputError, holdem
from showdown.integrations.gymnasium import GameEnv
from support.cli import logged
from support.models import whimsical
from support.pages import ROOT, run_page

IDS = {game: f"showdown/{game.capitalize()}-v0" for game in ("holdem", "count", "poker", "endgame")}


def play(env, **reset):
    """The reward and the info of each step of the scripted model."""
    (_, info), steps, done = env.reset(**reset), [], False
    while not done:
        _, reward, done, _, info = env.step(whimsical(info["messages"]))
        steps.append((reward, info))
    return steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("actions", ["discrete", "text"])
@pytest.mark.parametrize("game", IDS)
def test_check_env_passes_without_a_warning(game, actions):
    check_env(gymnasium.make(IDS[game], actions=actions).unwrapped)


@pytest.mark.parametrize("game", IDS)
def test_both_rewards_are_those_of_a_run(game):
    summary = showdown.run(game, whimsical, episodes=2, seed=6, concurrency=1, out="run")
    totals = {}
    for reward in ("ev_loss", "realized"):
        env = gymnasium.make(IDS[game], actions="text", reward=reward)
        totals[reward] = [reward for reward, _ in play(env, seed=6) + play(env)]
    assert totals["ev_loss"] == [-line["loss"] for line in logged("run")]
    assert sum(totals["realized"]) / summary.samples == pytest.approx(summary.realized.mean)


def test_the_mask_marks_the_legal_actions_and_an_illegal_one_takes_the_fallback():
    env = GameEnv()
    _, info = env.reset(seed=0)
    masked = [name for name, bit in zip(env.action_names, info["action_mask"], strict=True) if bit]
    assert masked == ["raise_4x", "raise_3x", "check"]
    values = holdem.ev(info["observation"]["hole_cards"])
    info["observation"]["hole_cards"][:] = ["As", "Ah"]  # an agent's edits change no grade
    _, reward, *_, info = env.step(env.action_names.index("fold"))
    assert (info["action"], info["fallback"]) == ("check", "illegal")
    assert reward == values["check"] - max(values.values())


def test_reset_picks_the_episode():
    env = GameEnv()
    first, second = env.reset(seed=1)[0], env.reset()[0]
    assert first != second
    assert env.reset(seed=1, options={"episode": 1})[0] == second
    assert len({GameEnv().reset()[0] for _ in range(5)}) > 1


@pytest.mark.parametrize("game", IDS)
def test_a_vector_of_environments_runs_past_the_end_of_episodes(game):
    options = {
        "holdem": {"ruleset": {"hands_per_session": 2}},
        "count": {"winners": 1, "losers": 1},
    }
    envs = gymnasium.make_vec(IDS[game], 3, "sync", options=options.get(game))
    envs.reset(seed=0)
    envs.action_space.seed(0)
    assert sum(envs.step(envs.action_space.sample())[2].sum() for _ in range(14)) >= 6


def test_worker_processes_give_real_prompts_or_a_clear_error():
    with pytest.raises(InputError, match="shared_memory=False"):
        gymnasium.make_vec(IDS["holdem"], 1, "async")
    envs = gymnasium.make_vec(IDS["holdem"], 1, "async", {"shared_memory": False})
    assert envs.reset(seed=4)[0] == (GameEnv().reset(seed=4)[0],)
    envs.close()


def test_misuse_is_named_and_changes_nothing():
    env = GameEnv()
    with pytest.raises(InputError, match="reset"):
        env.step(0)
    env.reset(seed=0)
    for action in (-1, 99, 0.5, "check"):
        with pytest.raises(InputError, match=r"0 \(raise_4x\)"):
            env.step(action)
    assert env.step(0)[4]["action"] == "raise_4x"
    for arguments in ({"reward": "chips"}, {"actions": "words"}):
        with pytest.raises(InputError, match=next(iter(arguments))):
            GameEnv(**arguments)
    unkeyed = GameEnv("count", {"table": "self"})
    unkeyed.reset()
    with pytest.raises(InputError, match="no answer key"):
        unkeyed.step(0)


def test_the_manual_page_runs(tmp_path):
    run_page(ROOT / "docs/frameworks/gymnasium.md", tmp_path)
