"""The plain facts of a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from showdown.games._episode import Episode
from showdown.games._record import ModelFunction, Record


@dataclass(frozen=True, kw_only=True)
class Traits:
    """Each has a default that works. docs/adding-a-game.md describes them."""

    # What a run uses unless it is told otherwise.
    default_bot: str = "random"
    default_episodes: int = 10
    default_seed: int = 0
    deadline: float | None = None
    """Seconds for one decision, where the game's rules have a clock. Single questions have none."""

    # Playing.
    samples_per_episode: int = 1
    fixed_spots: bool = False
    """Whether the decisions were picked, not dealt. A run then reports `ev_loss` alone."""
    exam: bool = False
    """Whether they are an exam's weighted questions. Showdown sets this itself."""
    other_players: Sequence[str] = ()
    """Every name that can be a decision's `player`."""
    find_model: Callable[[str], ModelFunction | None] | None = None
    """The game's own way to reach one of those players, which is tried before the usual ways."""
    bots_read_episode: bool = True
    """Whether a bot needs `Turn.episode`. For a single question, its deal is then played again."""
    rewords_spots: bool = True
    """Whether a file's rows go to the option `spots`, if there is one, or are asked as they are."""
    restore: Callable[[int, Record], Episode] | None = None
    """Where dealing is slow: the episode of a logged record, from the seed and that record."""
    menus: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Options that a person picks from a menu in `showdown play`, and their values."""

    # Scoring.
    key_version: int = 1
    """Is logged with each grade. Raise it whenever a decision's answer key changes."""
    oldest_key_to_extend: int = 1
    """Where the deal depends on the key: a run with older grades is read, but not played on."""
    conditions: Mapping[str, Any] = field(default_factory=dict)
    """What a reader must know beside a score, as short JSON values."""
    notes: Sequence[str] = ()
    """Sentences that qualify every result under these options."""
    part_order: Sequence[str] = ()
    """The order in which a summary lists the parts of the loss. Others follow as they came up."""
    headline_parts: Sequence[str] = ()
    """Parts of the loss that lead every result, side by side, in place of their sum."""
    beliefs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Chances that a summary scores against the key's `beliefs`: a name, and the reply's fields."""
    reward_weights: Mapping[str, float] = field(default_factory=dict)
    """Figures among the analysis's `details` that add up to the reward in verifiers."""

    # Wording in the report.
    title: str | None = None
    part_name: str = "stage"
    label_name: str = "situation"
    mistake_kinds: Mapping[str, str] = field(default_factory=dict)
    """What each answer of `Analysis.mistake_kind` means."""
    chips_per_unit: float | None = None
    """Set it to chart the winnings in chips, where the game's unit is something else."""
