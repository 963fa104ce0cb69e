"""The filters that depend on the rows before: no repeated prompt, and equal shares."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b

from showdown._base.errors import InputError
from showdown._play.rows import Row

ROWS_TO_FIND_GROUPS = 300
# To give a rarer group its share, over a hundred rows would be made for each one kept.
_SMALLEST_SHARE = 0.01
_MOST_WAITING = 200

GroupOf = Callable[[Row], str | None]


def label_of(row: Row, action_field: str) -> str | None:
    """The action that a row teaches. None if it teaches none, because every action is right."""
    if len(row["messages"]) > 2:
        taught: str = json.loads(row["messages"][-1]["content"])[action_field]
        return taught
    return None if is_tied(row) else row["best_actions"][0]


def is_tied(row: Row) -> bool:
    return len(row["best_actions"]) == len(row["legal_actions"])


def common_groups(rows: Iterable[Row], group_of: GroupOf) -> list[str]:
    sizes = Counter(map(group_of, rows))
    least = _SMALLEST_SHARE * sizes.total()
    groups = [group for group, size in sizes.items() if group is not None and size >= least]
    if not groups:
        raise InputError("every action is right in these rows, so there is nothing to balance")
    return groups


class Sieve:
    """Takes rows in their order, and lets through one of each group in turn."""

    def __init__(self, groups: Iterable[str], group_of: GroupOf, *, unique: bool) -> None:
        self._waiting: dict[str | None, deque[Row]] = {group: deque() for group in groups}
        self._group_of = group_of
        self._unique = unique
        self._seen: defaultdict[str, set[bytes]] = defaultdict(set)

    def sift(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            queue = self._waiting.get(self._group_of(row))
            # In this order, so that a prompt dropped for want of room can be taken later.
            if queue is None or len(queue) == _MOST_WAITING or self._is_repeat(row):
                continue
            queue.append(row)
            if all(self._waiting.values()):
                yield from (each.popleft() for each in self._waiting.values())

    def _is_repeat(self, row: Row) -> bool:
        if not self._unique:
            return False
        system, user = (message["content"] for message in row["messages"][:2])
        seen, digest = self._seen[system], blake2b(user.encode(), digest_size=12).digest()
        repeated = digest in seen
        seen.add(digest)
        return repeated
