"""Results as one zip file, which is read where it lies and never unpacked."""

import json
import re
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import cast

from showdown._base.errors import InputError
from showdown._base.files import HEADER_NAME, LOG_NAME, QUESTIONS_NAME, SET_ASIDE_NAME, atomic_write

FORMAT_VERSION = 1
MAX_BYTES, MAX_FILES = 1_000_000_000, 20_000

_MARK = "showdown-pack.json"
_PACKED = (HEADER_NAME, QUESTIONS_NAME, LOG_NAME, SET_ASIDE_NAME)
_SAFE_STEP = re.compile(r"(?!\.\.?$)[^\\:]+")


def check_pack_target(path: Path) -> None:
    if path.is_file() and not (zipfile.is_zipfile(path) and zipfile.Path(path, _MARK).is_file()):
        raise InputError(f"--pack would overwrite {path}, which is not a pack")


def write_pack(path: Path, folders: Mapping[str, Path]) -> None:
    """`folders` are run folders, by their name in the pack."""
    check_pack_target(path)
    with atomic_write(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as pack:
        pack.writestr(_MARK, json.dumps({"format_version": FORMAT_VERSION}))
        for place, folder in folders.items():
            for name in (name for name in _PACKED if (folder / name).exists()):
                pack.writestr(f"{place}/{name}", (folder / name).read_bytes(), compresslevel=9)
        _check_size(pack, path)


def open_pack(path: Path) -> Path:
    """The pack's top folder. It has those methods of a path by which a run is read."""
    try:
        pack = zipfile.ZipFile(path)
        _check_size(pack, path)
        for name in pack.namelist():
            if not all(map(_SAFE_STEP.fullmatch, name.removesuffix("/").split("/"))):
                raise InputError(f"{path} is refused: {name!r} would unpack outside its folder")
        if len(set(pack.namelist())) < len(pack.namelist()):
            raise InputError(f"{path} is damaged: it has two files of one name")
        if damaged := pack.testzip():
            raise InputError(f"{path} is damaged: {damaged} is not as it was packed")
        version = json.loads(pack.read(_MARK))["format_version"]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"{path} is not a folder of runs, nor a whole pack: {error}") from None
    except (KeyError, TypeError):
        raise InputError(f"{path} is not a pack that --pack wrote") from None
    if version != FORMAT_VERSION:
        raise InputError(f"{path} is in format version {version!r}: upgrade showdown-eval")
    return cast(Path, zipfile.Path(pack))


def _check_size(pack: zipfile.ZipFile, path: Path) -> None:
    # No more of a file is ever read than the size that it states.
    members = pack.infolist()
    if len(members) > MAX_FILES or sum(each.file_size for each in members) > MAX_BYTES:
        raise InputError(
            f"{path} is refused: a pack holds at most {MAX_BYTES:,} bytes in {MAX_FILES:,} files"
        )
    # The other methods would inflate a false size in memory before they found it false.
    if any(
        each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in members
    ):
        raise InputError(f"{path} is not a pack that --pack wrote")
