"""A solution in a file: a zip archive, whose format docs/solver.md describes."""

from __future__ import annotations

import zipfile
import zlib
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from showdown import _core
from showdown._base.errors import InputError
from showdown._base.files import atomic_write, check_output
from showdown._base.validation import explain
from showdown.endgame._stated import Limits, StatedGame

_FORMAT_VERSION = 1
_HEADER, _STRATEGIES = "solution.json", ("first.f32", "second.f32")
_MAX_HEADER_BYTES = 2**22
# The last is what `zipfile` raises for a method of packing or a password.
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError


class _Label(BaseModel):
    format: Literal["showdown-solution"]
    version: int


class _Header(_Label):
    game: StatedGame
    iterations: Annotated[int, Field(ge=0, lt=2**32)]


def write(path: Path, stated: StatedGame, profile: _core.EndgameProfile) -> None:
    check_output(path)
    header = _Header(
        format="showdown-solution",
        version=_FORMAT_VERSION,
        game=stated,
        iterations=profile.iterations,
    )
    try:
        with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_HEADER), header.model_dump_json(indent=2))
            for player, name in enumerate(_STRATEGIES):
                with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                    profile.write_shares(bool(player), member.write)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def read(path: Path, limits: Limits) -> tuple[_core.EndgameProfile, StatedGame]:
    try:
        with path.open("rb") as file:
            if not zipfile.is_zipfile(file) or _HEADER not in zipfile.ZipFile(file).namelist():
                raise InputError("it is not a saved solution, or only the start of one")
            return _read(zipfile.ZipFile(file), limits)
    except (InputError, OSError) as error:
        cause = getattr(error, "strerror", None) or str(error)
    except ValidationError as error:
        cause = f"it is damaged, or another program's: {explain(error, _Header)}"
    except _DAMAGE as error:
        cause = f"it is damaged: {error}"
    raise InputError(f"cannot open {path}: {cause}")


def _read(archive: zipfile.ZipFile, limits: Limits) -> tuple[_core.EndgameProfile, StatedGame]:
    text = archive.open(_HEADER).read(_MAX_HEADER_BYTES)
    if (version := _Label.model_validate_json(text).version) != _FORMAT_VERSION:
        raise InputError(f"it is in format {version}, and this release reads {_FORMAT_VERSION}")
    header = _Header.model_validate_json(text)
    game = header.game.built()
    limits.check_memory(game.memory)
    if [archive.getinfo(name).file_size / 4 for name in _STRATEGIES] != game.share_counts:
        raise InputError("it is damaged: its strategies do not fit its game")
    shares = [np.frombuffer(archive.read(name), "<f4") for name in _STRATEGIES]
    return _core.EndgameProfile(game, shares, header.iterations, None), header.game
