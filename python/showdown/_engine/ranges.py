"""Weighted sets of two-card hands."""

import numpy as np
from numpy.typing import NDArray

from showdown import _core
from showdown._base.errors import InputError


class Range:
    """The hands that a player may hold, each with a weight above 0 and at most 1.

    `str` gives short text that reads back as the same range.

    >>> strong = Range("AA, KK, QQ, AKs:0.5")
    >>> str(strong), len(strong), strong.hands[6], strong.weights[5:7].tolist()
    ('QQ+,AKs:0.5', 22, 'AsKs', [1.0, 0.5])
    """

    def __init__(self, text: "str | Range") -> None:
        if not isinstance(text, str | Range):
            raise InputError(f"a range must be text such as 'TT+,AQs+', not {text!r:.40}")
        self._engine: _core.Range = text._engine if isinstance(text, Range) else _core.Range(text)

    @property
    def hands(self) -> tuple[str, ...]:
        """The names of the hands, such as "AsKs", with the highest ranks first."""
        return tuple(self._engine.hands()[0])

    @property
    def weights(self) -> NDArray[np.float64]:
        """The weight of each of `hands`, as a new array."""
        return np.array(self._engine.hands()[1])

    def __len__(self) -> int:
        return len(self.hands)

    def __str__(self) -> str:
        return self._engine.text()

    def __repr__(self) -> str:
        return f"Range({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[type["Range"], tuple[str]]:
        return Range, (str(self),)
