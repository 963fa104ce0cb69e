"""Running totals of one player's replies, in memory that hardly grows with the run."""

import heapq
from array import array
from collections import Counter

from showdown.games import Record, Usage

LISTED_MISTAKES = 10
HANDED_OVER = "handed_over"
"""The finish reason of a move that a person left to a bot."""


def made_most(decisions: int, not_made: int) -> bool:
    """Whether a player made enough of its moves itself for the score to be its own."""
    return 2 * not_made <= decisions


class Tally:
    def __init__(self) -> None:
        self.decisions = 0
        self.kept_format = 0
        self.retries = 0
        self.handed_over = 0
        self.fallbacks: Counter[str] = Counter()
        self.faults: Counter[str] = Counter()
        self.models: dict[str, None] = {}
        """Each model that the server has named, with the latest last."""
        self.latencies = array("d")
        self.replies_with_usage = 0
        self.input_tokens = 0
        self.cached_input_tokens = 0
        self.cache_write_tokens = 0
        self.output_tokens = 0
        self.most_output_tokens = 0
        self.reasoning_tokens: int | None = None
        self._costliest: list[tuple[float, int, int, str, Record]] = []

    def add_reply(self, record: Record) -> None:
        """Count what is known as soon as a decision is answered."""
        self.decisions += 1
        self.kept_format += record.kept_format
        self.retries += record.retries
        self.handed_over += record.finish_reason == HANDED_OVER
        for fault in record.faults:
            self.faults[fault] += 1
        if record.fallback:
            self.fallbacks[record.fallback] += 1
        if record.model:
            self.models.pop(record.model, None)
            self.models[record.model] = None
        if record.latency is not None:
            self.latencies.append(record.latency)
        if usage := record.usage:
            self.replies_with_usage += 1
            self.input_tokens += usage.input_tokens
            self.cached_input_tokens += usage.cached_input_tokens or 0
            self.cache_write_tokens += usage.cache_write_tokens or 0
            self.output_tokens += usage.output_tokens
            self.most_output_tokens = max(self.most_output_tokens, usage.output_tokens)
            if usage.reasoning_tokens is not None:
                self.reasoning_tokens = (self.reasoning_tokens or 0) + usage.reasoning_tokens

    @property
    def usage(self) -> Usage:
        return Usage(
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
            cached_input_tokens=self.cached_input_tokens,
            cache_write_tokens=self.cache_write_tokens,
        )

    def add_mistake(self, record: Record, loss: float) -> None:
        """Keep a wrong decision of a finished sample, if it is among the costliest."""
        # Equal losses rank by their place in the run, not by which reply came first.
        heapq.heappush(self._costliest, (loss, -record.episode, -record.sample, record.id, record))
        if len(self._costliest) > LISTED_MISTAKES:
            heapq.heappop(self._costliest)

    def costliest(self) -> list[Record]:
        return [entry[-1] for entry in sorted(self._costliest, reverse=True)]
