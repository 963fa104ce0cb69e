"""Solved games on disk. A file that is missing, damaged or unwritable only costs another solve."""

import contextlib
import hashlib
import os
import zlib
from pathlib import Path

import platformdirs

from showdown import _core

MAX_BYTES = 50_000_000


def read(key: str) -> bytes | None:
    path = _path(key)
    try:
        data = zlib.decompress(path.read_bytes())  # which verifies a checksum
    except (OSError, zlib.error):
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    return data


def write(key: str, data: bytes) -> None:
    """Store a solution. Those that were used longest ago make room for it."""
    path = _path(key)
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(zlib.compress(data, level=1))
        files = {file: file.stat() for file in path.parent.glob(f"holdem-{'[0-9a-f]' * 32}.*")}
        room = MAX_BYTES
        for file in sorted(files, key=lambda file: files[file].st_mtime_ns, reverse=True):
            room -= files[file].st_size
            if room < 0:
                file.unlink(missing_ok=True)


def _path(key: str) -> Path:
    folder = os.environ.get("SHOWDOWN_CACHE_DIR") or platformdirs.user_cache_dir("showdown")
    digest = hashlib.sha256(f"{_core.__version__} {key}".encode()).hexdigest()[:32]
    return Path(folder, f"holdem-{digest}.zlib")
