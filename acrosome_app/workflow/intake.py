"""Getting samples in: what a dropped folder means, and which camera files are ready."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from acrosome_app.domain.errors import AcrosomeError, UnreadableImageError
from acrosome_app.domain.records import Details
from acrosome_app.storage.images import is_system_file, list_images, natural_order, read_pictures
from acrosome_app.storage.lists import read_sample_list, sample_key

_TABLES = (".csv", ".xlsx")
_POLLS_BEFORE_GIVING_UP = 15


@dataclass(frozen=True)
class Intake:
    samples: list[tuple[Details, list[Path]]]
    remarks: list[str]


def plan_intake(paths: Sequence[Path], defaults: Details) -> Intake:
    """A folder of folders, or several folders, are one sample each. Anything else is one sample.

    Details come from a CSV or XLSX list that is among the paths, or lies in the folder of folders.
    """
    lists = [path.absolute() for path in paths if path.suffix.lower() in _TABLES and path.is_file()]
    places = [path.absolute() for path in paths if path.absolute() not in lists]
    given = bool(lists)
    if not places and lists:
        places = [lists[0].parent]
    if len(places) == 1 and places[0].is_dir():
        inside = sorted(
            (p for p in places[0].iterdir() if not is_system_file(p.name)), key=natural_order
        )
        if any(p.is_dir() for p in inside) and not list_images(
            p for p in inside if p.is_file() and p.suffix.lower() not in _TABLES
        ):
            lists = lists or [
                p for p in inside if p.suffix.lower() in _TABLES and not p.name.startswith("~$")
            ]
            places = [p for p in inside if p.is_dir()]
    groups = [[place] for place in places] if all(place.is_dir() for place in places) else [places]
    groups = [group for group in groups if list_images(group)]
    if not groups:
        raise AcrosomeError(f"There are no images in {', '.join(map(str, paths))}.")

    listed: dict[str, Details] = {}
    remarks = []
    for file in lists:
        try:
            listed |= read_sample_list(file, defaults)
        except AcrosomeError as error:
            if given:
                raise
            remarks.append(f"The sample list was not used. {error}")
    samples, unlisted = [], []
    for group in groups:
        name = (
            group[0].name
            if group[0].is_dir()
            else group[0].stem
            if len(group) == 1
            else group[0].parent.name
        )
        unlisted += [name] * bool(listed and sample_key(name) not in listed)
        samples.append((listed.get(sample_key(name), replace(defaults, sample_id=name)), group))
    queued = {sample_key(details.sample_id) for details, _ in samples}
    if absent := [details.sample_id for key, details in listed.items() if key not in queued]:
        remarks.append(f"In the list, but with no images: {', '.join(absent)}.")
    if unlisted:
        remarks.append(f"Not in the list, so without details: {', '.join(unlisted)}.")
    return Intake(samples, remarks)


class FolderWatch:
    """Polls a camera's folder, which works on network drives too. Files already there are left."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._done = set(list_images([folder]))
        self._growing: dict[Path, tuple[tuple[int, int], int]] = {}

    def poll(self) -> list[Path]:
        """New files that have stopped changing and decode to their end.

        One that never decodes is passed on in the end, so that it is reported by name.
        """
        ready = []
        for path in (path for path in list_images([self.folder]) if path not in self._done):
            try:
                status = path.stat()
            except OSError:  # the camera renamed it
                continue
            state = status.st_size, status.st_mtime_ns
            before, quiet = self._growing.get(path, (None, 0))
            quiet = quiet + 1 if state == before else 0
            self._growing[path] = state, quiet
            if quiet and (quiet >= _POLLS_BEFORE_GIVING_UP or _is_whole(path)):
                ready.append(path)
        self._done.update(ready)
        return ready


def _is_whole(path: Path) -> bool:
    try:
        return sum(1 for _ in read_pictures(path)) > 0
    except UnreadableImageError:
        return False
