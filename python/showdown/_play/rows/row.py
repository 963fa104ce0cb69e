"""One row of a dataset."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field, FiniteFloat
from typing_extensions import TypedDict  # pydantic refuses typing's before Python 3.12

DEFAULT_TEST_FRACTION = 0.1


class RowMessage(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Row(TypedDict):
    """A decision with its answer key. docs/datasets.md describes each column."""

    game: str
    id: str
    stage: str
    messages: list[RowMessage]
    observation: dict[str, Any]
    legal_actions: list[str]
    fallback: str | None
    values: dict[str, FiniteFloat]
    best_actions: list[str]
    margin: FiniteFloat
    standard_error: FiniteFloat
    options: dict[str, Any]
    beliefs: NotRequired[dict[str, FiniteFloat]]
    weight: NotRequired[Annotated[FiniteFloat, Field(gt=0)]]


def legal_values(values: dict[str, float | None]) -> dict[str, float]:
    """A row's values without the nulls that a columnar store holds for the other actions."""
    return {action: value for action, value in values.items() if value is not None}
