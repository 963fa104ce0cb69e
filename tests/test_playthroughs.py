"""A short playthrough of each game, kept as text so that any change to a game shows in a diff.

After a change that is meant, `python tests/test_playthroughs.py` writes the files anew.
"""

from pathlib import Path

import pytest

from showdown import games
from showdown.holdem import Ruleset

GOLDEN = Path(__file__).parent / "golden"
SEED = 0

# Each game's options, and the moves of each episode.
PLAYTHROUGHS = {
    "holdem": (
        {"ruleset": Ruleset().to_dict() | {"hands_per_session": 3}},
        ["check check raise_1x raise_4x check raise_2x"],
    ),
    "count": (
        {"winners": 3, "losers": 2},
        ["bet bet pass bet pass", "pass bet bet pass pass", "bet bet bet pass pass"],
    ),
    "poker": ({}, ["call", "raise"]),
    "endgame": ({}, ["check", "bet_small"]),
}


def playthrough(name):
    options, scripts = PLAYTHROUGHS[name]
    game = games.make(name, options)
    lines = [f"{name}, seed {SEED}, values in {game.unit}"]
    for index, script in enumerate(scripts):
        episode = game.episode(SEED, index)
        lines += ["", f"# Episode {index}"]
        for action in script.split():
            decision = episode.open_decisions()[0]
            key = episode.answer_key(decision.id)
            episode.act(decision.id, action)
            lines += [
                "",
                f"## {decision.id}: {game.situation(decision.observation).text}",
                *(f"> {line}".rstrip() for line in decision.prompt.splitlines()),
                "values: " + ", ".join(f"{a} {value:+z.4f}" for a, value in key.values.items()),
                f"played: {action}, loss {key.loss(action):.4f}",
            ]
            if outcome := episode.outcomes.get(decision.sample):
                table = f" ({outcome.stratum})" if outcome.stratum else ""
                lines.append(f"the {game.sample_name}{table} ends: {outcome.realized[None]:+z.4f}")
        assert episode.done
    return "\n".join(lines) + "\n"


def count_prompt(memory):
    return games.make("count", {"memory": memory}).system_prompt + "\n"


def golden_texts():
    version = games.make("count").prompt_version
    for name in PLAYTHROUGHS:
        yield f"{name}.playthrough.txt", playthrough, name
    for memory in ("history", "notes"):
        yield f"{version}.{memory}.prompt.txt", count_prompt, memory


@pytest.mark.parametrize(("file", "write", "subject"), list(golden_texts()))
def test_a_game_reads_as_it_always_has(file, write, subject):
    assert write(subject) == (GOLDEN / file).read_text("utf-8")


if __name__ == "__main__":
    for file, write, subject in golden_texts():
        (GOLDEN / file).write_text(write(subject), "utf-8")
