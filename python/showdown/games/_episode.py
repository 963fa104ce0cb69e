"""The state of one session, shoe or spot."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from hashlib import blake2b
from operator import attrgetter
from typing import Any

from showdown._base.errors import InputError, ShowdownError
from showdown._base.limits import MAX_REPLY_CHARS
from showdown.games._decision import AnswerKey, Decision
from showdown.games._record import Record, Reply, storable
from showdown.games._reply_format import ReplyFormat


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """How one sample ended. A game may subclass it to hand more to its own `Analysis`."""

    realized: Mapping[str | None, float]
    """What each player won, as a mean over its seats. None is the model under test."""
    best_value: float | None
    """What best play expects to win, before any decision. None where there is no answer key."""
    stratum: str = ""
    """Samples of one stratum are averaged first, and the strata are then weighted equally."""
    sample: int = 0
    group: str = ""
    """Shared by samples that are not independent, as in `Situation.group`."""
    exam_weight: float = 1.0
    """What this sample's losses are multiplied by in any mean. It is 1 outside an exam."""
    exam_stake: float | None = None
    """In an exam, what the worst answer loses."""
    exploitability: float | None = None
    """Where the answers are a whole strategy: what an opponent gains who knows it, and adapts.

    Runs that have it are ranked by it. Their `ev_loss` is against an opponent who does not adapt.
    """

    def worst_exploitability(self, unanswered: list[str]) -> float | None:
        """A bound on `exploitability`, whatever the decisions with these ids had been answered.

        With None, a run that has fallbacks here is charged one large mistake.
        """
        return None


class Episode(ABC):
    """Offers the decisions that are open now, and takes a reply or an action for each.

    A subclass calls `offer` for each decision as it opens and `settle` for each sample as it ends,
    and implements `advance` and `compute_key`. The same actions must lead to the same state
    whatever the order in which open decisions are answered: that is how a log is replayed.
    """

    def __init__(self, index: int, reply_format: ReplyFormat) -> None:
        self.index = index
        self.outcomes: dict[int, Outcome] = {}
        """The samples that have ended, by their number."""
        self.worked_out: dict[str, dict[str, Any]] = {}
        """JSON that `advance` was slow to find, by decision. A replay has it back from the log."""
        self._reply_format = reply_format
        self._open: dict[str, Decision] = {}
        self._offered: set[str] = set()
        self._newly_opened: list[Decision] = []
        self._keys: dict[str, AnswerKey | None] = {}

    @abstractmethod
    def advance(
        self, decision: Decision, action: str | None, fields: Mapping[str, str | float]
    ) -> None:
        """Apply a checked action. It is None only for a decision that has no fallback."""

    @abstractmethod
    def compute_key(self, decision: Decision) -> AnswerKey | None:
        """Value an open decision's actions, or return None where no key exists."""

    def offer(self, decision: Decision) -> None:
        """Open a decision."""
        if decision.id in self._offered:
            raise ShowdownError(f"episode {self.index} offers two decisions as {decision.id!r}")
        self._offered.add(decision.id)
        self._open[decision.id] = decision
        self._newly_opened.append(decision)

    def settle(self, outcome: Outcome) -> None:
        """End a sample."""
        self.outcomes[outcome.sample] = outcome

    @property
    def done(self) -> bool:
        """Whether nothing is left to decide."""
        return not self._open

    def winnings(self) -> Mapping[int, float]:
        """What each seat of the model under test has won so far, in the game's unit."""
        return {0: sum(outcome.realized[None] for outcome in self.outcomes.values())}

    def narrate(self, decision: Decision) -> str:
        """What `showdown play` shows under the cards. It must tell no more than the prompt."""
        return decision.prompt

    def narrate_result(self, record: Record) -> str:
        """What `showdown play` shows once the move has been played."""
        outcome = self.outcomes.get(record.sample)
        return f"Result  {outcome.realized[None]:+g}" if outcome else ""

    def open_decisions(self) -> list[Decision]:
        """The decisions that can be answered now, in any order or all at once."""
        return sorted(self._open.values(), key=attrgetter("sample", "seat"))

    def newly_opened(self) -> list[Decision]:
        """The decisions that have opened since the last call, however many others are open."""
        opened, self._newly_opened = self._newly_opened, []
        return opened

    def decision(self, decision_id: str) -> Decision:
        """The open decision with this id."""
        if decision_id not in self._open:
            raise InputError(f"decision {decision_id!r} is not open in episode {self.index}")
        return self._open[decision_id]

    def answer_key(self, decision_id: str) -> AnswerKey | None:
        """The key of an open decision. Keep it from the player."""
        if decision_id not in self._keys:
            self._keys[decision_id] = self.compute_key(self.decision(decision_id))
        return self._keys[decision_id]

    def act(
        self, decision_id: str, action: str | None, fields: Mapping[str, str | float] | None = None
    ) -> None:
        """Play an action, without reading or grading. An illegal one changes nothing."""
        decision = self.decision(decision_id)
        if action not in decision.legal_actions and action != decision.fallback:
            legal = ", ".join(decision.legal_actions)
            raise InputError(f"{action!r} is not legal in decision {decision_id!r}: choose {legal}")
        del self._open[decision_id]
        self._keys.pop(decision_id, None)
        self.advance(decision, action, fields or {})

    def submit(
        self, decision_id: str, reply: str | Reply | None, *, strict: bool = False
    ) -> Record:
        """Read a model's reply, play its action or the fallback, and grade the move."""
        decision = self.decision(decision_id)
        if not isinstance(reply, Reply):
            reply = Reply(reply)
        reading = self._reply_format.read(reply, decision.legal_actions, strict=strict)
        action = reading.action or decision.fallback
        key = self.answer_key(decision_id)
        self.act(decision_id, action, reading.fields)
        return Record(
            episode=self.index,
            id=decision.id,
            sample=decision.sample,
            seat=decision.seat,
            player=decision.player,
            stage=decision.stage,
            observation=decision.observation,
            legal_actions=decision.legal_actions,
            reply=_logged(reply.text),
            reasoning=_logged(reply.reasoning),
            refusal=_logged(reply.refusal),
            finish_reason=_logged(reply.finish_reason),
            action=action,
            fields=reading.fields,
            faults=reading.faults,
            fallback=reading.fallback,
            values=key.values if key else None,
            best_actions=key.best_actions if key else None,
            standard_error=key.standard_error if key else None,
            loss=key.loss(action) if key else None,
            beliefs=key.beliefs if key else None,
            worked_out=self.worked_out.get(decision.id, {}),
            usage=reply.usage,
            latency=reply.latency,
            retries=reply.retries,
            model=_logged(reply.model),
        )


def _logged(text: str | None) -> str | None:
    return text and storable(text[:MAX_REPLY_CHARS])


@dataclass(frozen=True, slots=True)
class Turn:
    """What a bot may look at."""

    seed: int
    episode: Episode
    decision: Decision

    @property
    def row_id(self) -> str:
        """Names this decision among all those of the game."""
        return f"{self.seed}/{self.episode.index}/{self.decision.id}"

    @property
    def key(self) -> AnswerKey:
        """The decision's answer key."""
        key = self.episode.answer_key(self.decision.id)
        if key is None:
            raise InputError("this bot plays by the answer key, and these options give none")
        return key

    @property
    def draw(self) -> float:
        """A uniform number in [0, 1), fixed by the seed and decision so that a resume agrees."""
        return (int.from_bytes(blake2b(self.row_id.encode(), digest_size=8).digest()) >> 11) / 2**53

    def random_action(self) -> str:
        """The legal action that `draw` picks."""
        legal = self.decision.legal_actions
        return legal[int(self.draw * len(legal))]


Bot = Callable[[Turn], Mapping[str, Any]]
"""A built-in player. It returns the reply object, which is read like any model's."""
