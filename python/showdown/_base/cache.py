"""Solved games on disk. A file that is missing, damaged or unwritable only costs another solve."""

import contextlib
import hashlib
import os
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass
class DiskCache:
    """The files of one game. A key must name all that decides its data, the release included."""

    name: str
    max_bytes: int

    def read(self, key: str) -> bytes | None:
        path = self._path(key)
        try:
            data = zlib.decompress(path.read_bytes())  # which verifies a checksum
        except (OSError, zlib.error):
            return None
        if not data.startswith(label := _digest(key).encode()):  # another key's file, renamed
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return data.removeprefix(label)

    def write(self, entries: Mapping[str, bytes]) -> None:
        """Those that were used longest ago make room."""
        with contextlib.suppress(OSError):
            _folder().mkdir(parents=True, exist_ok=True)
            for key, data in entries.items():
                self._path(key).write_bytes(zlib.compress(_digest(key).encode() + data, level=1))
            files = {file: file.stat() for file in _folder().glob(f"{self.name}-{'?' * 32}.zlib")}
            room = self.max_bytes
            for file in sorted(files, key=lambda file: files[file].st_mtime_ns, reverse=True):
                room -= files[file].st_size
                if room < 0:
                    file.unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return _folder() / f"{self.name}-{_digest(key)}.zlib"


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]


def _folder() -> Path:
    return Path(os.environ.get("SHOWDOWN_CACHE_DIR") or platformdirs.user_cache_dir("showdown"))
