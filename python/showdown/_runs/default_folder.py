"""Where a run goes without --out. The same command finds the same folder, and so resumes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from uuid import uuid4

from showdown._base.errors import InputError
from showdown._runs.experiment import conflicts, identity
from showdown._runs.folder import Header, has_replies, read_header
from showdown._runs.run import load_run

_RUNS = Path("runs")


def digest(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def default_folder(header: Header, experiment: dict[str, Any], *, fresh: bool) -> Path:
    """Named from the `experiment` and the server, because local servers answer to any model name.

    A function's name does not say what it does, so its runs are always `fresh`.
    """
    config = header.config
    words = f"{config.game}{'-exam' * config.exam}-{config.model}"
    label = re.sub(r"[^A-Za-z0-9.]+", "-", words)[:80]
    name = uuid4().hex if fresh else digest([experiment, config.base_url or header.server])
    own = _RUNS / f"{label}-{name[:10]}"
    if fresh:
        return own
    found = dict(_resumable_runs(header, label))
    if own in found:
        return own
    # A run that stopped under a lower limit goes on in its folder, and is found there from then on.
    for folder, stored in found.items():
        if identity(stored) == identity(header) or not load_run(folder).driver.complete:
            return folder
    while has_replies(own):
        own = _RUNS / f"{label}-{digest(own.name)[:10]}"
    return own


def _resumable_runs(header: Header, label: str) -> Iterator[tuple[Path, Header]]:
    server = header.config.base_url or header.server
    for folder in filter(has_replies, sorted(_RUNS.glob(f"{label}-{'?' * 10}"))):
        with suppress(InputError):  # another run's damage is not this one's business
            stored = read_header(folder)
            same_server = server == (stored.config.base_url or stored.server)
            if same_server and not conflicts(stored, header):
                yield folder, stored
