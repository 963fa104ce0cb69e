"""The conformance suite that every game must pass. It needs no test framework.

```python
from showdown.testing import check_game

check_game("count", {"memory": "notes"})
```
"""

import json
import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from showdown import games
from showdown._base.errors import InputError, ShowdownError
from showdown._base.files import LOG_NAME
from showdown._runs.api import report, run
from showdown._scoring import PlayerSummary
from showdown.games import Decision, Episode, Game, Message, Record, Turn

Hidden = Callable[[Episode, Decision], Iterable[str]]


def check_game(
    name: str,
    options: Mapping[str, Any] | None = None,
    *,
    episodes: int = 4,
    hidden: Hidden | None = None,
) -> None:
    """Raise an `AssertionError` that names the first promise that a registered game breaks.

    Only a game knows its secrets, so `hidden` may list, for an open decision, texts that its
    messages and observation must not hold, such as the dealer's cards. No model is called.
    """
    if episodes < 2:
        raise InputError(f"the checks need at least 2 episodes, not {episodes}")
    trial = _Trial(games.make(name, options), episodes, hidden)
    for promise, check in _PROMISES.items():
        try:
            check(trial)
        except (AssertionError, ShowdownError) as error:
            raise AssertionError(f"{name} breaks the promise that {promise}: {error}") from error


@dataclass(frozen=True)
class _Trial:
    game: Game[Any]
    episodes: int
    hidden: Hidden | None

    def dealt(self) -> Iterator[Episode]:
        return (self.game.episode(index=index) for index in range(self.episodes))

    def answer(self, messages: Sequence[Message]) -> str:
        """A model that varies with its messages and nothing else. Some of its moves are illegal."""
        form, roll = self.game.reply_format, zlib.crc32(json.dumps(messages).encode())
        reply: dict[str, object] = {form.action_field: form.actions[roll % len(form.actions)]}
        for field in form.fields:
            reply[field.name] = f"{roll:x}" if isinstance(field, games.TextField) else field.minimum
        return json.dumps(reply)

    def step(self, episode: Episode, place: int = 0) -> Record:
        decision = episode.open_decisions()[place]
        return episode.submit(decision.id, self.answer(decision.messages))

    def walk(self) -> Iterator[tuple[Episode, Decision]]:
        """Every decision of every episode, just before it is answered."""
        for episode in self.dealt():
            while not episode.done:
                yield episode, episode.open_decisions()[0]
                self.step(episode)

    def finish(self, episode: Episode, place: int = 0) -> tuple[dict[str, Record], object]:
        """Play to the end, always taking the open decision at `place`."""
        records = {}
        while not episode.done:
            record = self.step(episode, place)
            records[record.id] = record
        return records, episode.outcomes


def _require(holds: object, fault: str) -> None:
    if not holds:  # not `assert`, which -O removes
        raise AssertionError(fault)


def _place(episode: Episode, decision: Decision) -> str:
    return f"decision {decision.id!r} of episode {episode.index}"


def _check_decisions(trial: _Trial) -> None:
    form, players = trial.game.reply_format, (None, *trial.game.traits.other_players)
    for episode, decision in trial.walk():
        place, legal, seen = _place(episode, decision), decision.legal_actions, decision.observation
        _require(legal and set(legal) <= set(form.actions), f"{place} has actions of no reply")
        _require(decision.fallback in (None, *legal), f"{place} has an illegal fallback")
        _require(decision.player in players, f"{place} is for a model not in other_players")
        _require(json.loads(json.dumps(seen, default=repr)) == seen, f"{place} is not plain JSON")
        _require(
            form.action_field not in seen,
            f"{place} shows {form.action_field!r}, so an echo of it would be read as a move",
        )
        if key := episode.answer_key(decision.id):
            _require(key.values.keys() == set(legal), f"{place} values other actions than its own")
            right = any(key.loss(action) == 0 for action in key.best_actions)
            _require(right, f"{place} does not count its most valuable action as best")
    for episode in trial.dealt():
        trial.finish(episode)
        samples = set(range(trial.game.traits.samples_per_episode))
        fault = f"episode {episode.index} ends without settling each of its samples"
        _require(episode.outcomes.keys() == samples, fault)


def _check_same_seed(trial: _Trial) -> None:
    first = [trial.finish(episode) for episode in trial.dealt()]
    stored = json.loads(trial.game.options.model_dump_json())
    again = games.make(trial.game.name, stored)
    for index in reversed(range(trial.episodes)):
        same = trial.finish(again.episode(index=index)) == first[index]
        _require(same, f"episode {index} differs in a new game made from the stored options")
        same = trial.finish(again.episode(index=index), place=-1) == first[index]
        _require(same, f"episode {index} depends on the order in which decisions are answered")


def _check_illegal_actions(trial: _Trial) -> None:
    every_action = (*trial.game.reply_format.actions, "no such action")
    for episode, decision in trial.walk():
        before = episode.open_decisions()
        for action in set(every_action) - set(decision.legal_actions):
            with _refused(f"{_place(episode, decision)} took {action!r}"):
                episode.act(decision.id, action)
        _require(episode.open_decisions() == before, "a refused action changed the episode")
    for episode in trial.dealt():
        while not episode.done:
            decision = episode.open_decisions()[0]
            record = episode.submit(decision.id, "no answer")
            _require(record.action == decision.fallback, "an unreadable reply took no fallback")
            with _refused(f"{_place(episode, decision)} was answered twice"):
                episode.act(decision.id, decision.legal_actions[0])


@contextmanager
def _refused(fault: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        return
    raise AssertionError(fault)


def _check_prompts(trial: _Trial) -> None:
    messages_for: dict[str, list[Message]] = {}
    for episode, decision in trial.walk():
        place, seen = _place(episode, decision), json.dumps(decision.observation)
        sent = messages_for.setdefault(f"{decision.seat} {seen}", decision.messages)
        _require(sent == decision.messages, f"the prompt of {place} holds more than it observes")
        shown = "\n".join([decision.system_prompt, decision.prompt, seen])
        secrets = list(trial.hidden(episode, decision)) if trial.hidden else []
        if key := episode.answer_key(decision.id):
            # A round value, such as a fold's -2, can be in a prompt for honest reasons.
            secrets += [str(value)[:7] for value in key.values.values() if value != round(value, 6)]
        for secret in secrets:
            _require(secret not in shown, f"{place} shows {secret!r}")
    for episode in trial.dealt():
        while not episode.done:
            _, *waiting = episode.open_decisions()
            trial.step(episode)
            unchanged = all(episode.decision(other.id) == other for other in waiting)
            _require(unchanged, "a move changed what another open decision shows")


def _check_bots(trial: _Trial) -> None:
    game = trial.game
    _require(
        game.traits.default_bot in game.bots, f"there is no default bot {game.traits.default_bot!r}"
    )
    for episode, decision in trial.walk():
        key = episode.answer_key(decision.id)
        for name, bot in game.bots.items() if key else [("", game.bots[game.traits.default_bot])]:
            text = json.dumps(bot(Turn(game.traits.default_seed, episode, decision)))
            reading = game.reply_format.read(text, decision.legal_actions, strict=True)
            _require(reading.action, f"bot:{name or game.traits.default_bot} replied {text}")
            if key and name == "optimal":
                _require(reading.action in key.best_actions, "bot:optimal made a mistake")


def _check_pickling(trial: _Trial) -> None:
    def copied(value: Any) -> Any:
        try:
            return pickle.loads(pickle.dumps(value))
        except (pickle.PickleError, AttributeError, TypeError) as error:
            raise AssertionError(f"{type(value).__name__}: {error}") from error

    for episode in trial.dealt():
        twin = copied(trial.game).episode(index=episode.index)
        _require(trial.step(twin) == trial.step(episode), "a copied game deals otherwise")
        ending = trial.finish(copied(episode))
        _require(ending == trial.finish(episode), "a copied episode goes on otherwise")
        _require(copied(ending) == ending, "a copied record or outcome differs")


def _check_replay(trial: _Trial) -> None:
    game = trial.game

    def play(folder: Path) -> PlayerSummary:
        return run(
            game.name,
            trial.answer,
            episodes=trial.episodes,
            options=game.options.model_dump(mode="json"),
            players=dict.fromkeys(game.traits.other_players, trial.answer),
            out=folder,
        )

    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        played = _untimed(play(folder))
        _require(_untimed(report(folder)) == played, "the log's summary differs from the run's")
        lines = (folder / LOG_NAME).read_bytes().splitlines(keepends=True)
        (folder / LOG_NAME).write_bytes(b"".join(lines[: len(lines) // 2 + 1]))
        _require(_untimed(play(folder)) == played, "a resumed run ends with another summary")


def _untimed(summary: PlayerSummary) -> dict[str, Any]:
    return summary.model_dump(exclude={"latency": True, "others": {"__all__": {"latency"}}})


_PROMISES = {
    "its decisions and keys are well formed": _check_decisions,
    "the same seed gives the same episode": _check_same_seed,
    "illegal actions are refused": _check_illegal_actions,
    "no prompt holds hidden state": _check_prompts,
    "its bots keep the reply format": _check_bots,
    "it can be pickled": _check_pickling,
    "replay equals play": _check_replay,
}
