"""Which of a camera's new or changed files are ready to be read."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from acrosome_app.domain.errors import AcrosomeError, UnreadableImageError
from acrosome_app.io.files import explain
from acrosome_app.io.images import is_image, list_images, read_frames

_POLLS_BEFORE_GIVING_UP = 15
"""About ten seconds, in which most cameras have finished writing."""
_EXCERPT_BYTES = 65_536
"""Enough pixels to tell two pictures apart, and quick to read from a full folder."""


@dataclass(frozen=True)
class _State:
    size: int
    times_ns: tuple[int, int]


@dataclass
class _File:
    state: _State
    quiet_polls: int = 0
    settled: bool = False
    """Nothing more is to be done until its state changes."""


class FolderWatch:
    """Polls a camera's folder, which works on network drives too.

    Pictures that are there already are left, because they may be another animal's.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files = {path: _File(state, settled=True) for path, state in self._states()}
        self._earlier = {
            path: (file.state.size, _excerpt(path, file.state.size))
            for path, file in self._files.items()
            if file.state.size
        }
        self._left_out: list[Path] = []

    def poll(self) -> list[Path]:
        """Files that have stopped changing and decode to their end, anew after each change.

        One that does not decode is passed on in the end, so that it is reported by name, and once
        more if it ever does.
        """
        ready = []
        for path, state in self._states():
            file = self._files.get(path)
            if file is None or file.state != state:
                self._files[path] = _File(state)
            elif not file.settled and self._is_due(path, file):
                ready.append(path)
        return ready

    def last_poll(self) -> list[Path]:
        """Every file that has not been passed on whole. One that is half-written gets reported."""
        ready = self.poll() + self.poll()
        unfinished = (path for path, file in self._files.items() if not file.settled)
        return list(dict.fromkeys([*ready, *filter(Path.exists, unfinished)]))

    def take_left_out(self) -> list[Path]:
        """Earlier files that have been added to since the last call. They are never passed on."""
        taken, self._left_out = self._left_out, []
        return taken

    def _is_due(self, path: Path, file: _File) -> bool:
        file.quiet_polls += 1
        rounds, polls = divmod(file.quiet_polls, _POLLS_BEFORE_GIVING_UP)
        if rounds and polls:  # given up on, so it is tried only once in each round
            return False
        if path in self._earlier:
            size, excerpt = self._earlier[path]
            if _excerpt(path, size) == excerpt:
                if file.state.size != size and is_image(path):
                    self._left_out.append(path)
                file.settled = True
                return False
        file.settled = _is_whole(path)
        return file.settled or rounds == 1

    def _states(self) -> Iterator[tuple[Path, _State]]:
        paths = list_images([self.folder])
        try:
            os.scandir(self.folder).close()
        except OSError as error:
            raise AcrosomeError(
                "{path} cannot be watched: {cause}. The pictures counted so far are kept. "
                "Once the folder is back, bring in the others with Add images.",
                path=self.folder,
                cause=explain(error),
            ) from error
        for path in paths:
            with suppress(OSError):  # the camera renamed it
                status = path.stat()
                yield path, _State(status.st_size, (status.st_mtime_ns, status.st_ctime_ns))


def _excerpt(path: Path, size: int) -> bytes | None:
    """A digest of bytes that adding a page leaves alone, or None if they cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        file.seek(size // 4)
        if content := file.read(min(_EXCERPT_BYTES, size // 8)):
            return hashlib.sha256(content).digest()
    return None


def _is_whole(path: Path) -> bool:
    try:
        return sum(1 for _ in read_frames(path)) > 0
    except UnreadableImageError:
        return False
