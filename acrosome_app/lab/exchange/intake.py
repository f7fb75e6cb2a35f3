"""What dropped files and folders mean: which samples they hold, and those samples' details."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.names import tag_key
from acrosome_app.domain.optics import Species
from acrosome_app.domain.records import Details
from acrosome_app.io.files import unreadable
from acrosome_app.io.images import is_image, list_images, natural_order
from acrosome_app.io.sample_lists import Stated, sample_key
from acrosome_app.lab.exchange.listed_details import ListChoices, SampleList, agreed, open_list
from acrosome_app.text.translation import _

_TABLES = (".csv", ".xlsx")
_NOT_LISTS = ("~$", ".")
"""Excel keeps a "~$" file beside a workbook that is open, and macOS a "._" file."""


@dataclass(frozen=True)
class PlannedSample:
    details: Details
    images: tuple[Path, ...]

    @property
    def folders(self) -> dict[Path, list[Path]]:
        return _by_folder(self.images)

    def without(self, images: Collection[Path]) -> "PlannedSample":
        return replace(self, images=tuple(path for path in self.images if path not in images))


@dataclass(frozen=True)
class Intake:
    samples: list[PlannedSample]
    lists: list[SampleList]
    remarks: list[str]
    """About the lists."""
    choices: ListChoices
    defaults: Details
    listed: Mapping[str, Stated]

    @property
    def is_plain(self) -> bool:
        """One folder of images and no list, so that there is nothing to ask about."""
        return len(self.samples) == 1 and not self.lists

    def split(self, sample: PlannedSample) -> list[PlannedSample]:
        """A sample for each folder. It has an animal only if a list gives it one."""
        common = replace(sample.details, animal="")
        return [
            PlannedSample(_details(folder.name, common, self.listed), tuple(images))
            for folder, images in sample.folders.items()
        ]

    def merged(self, samples: Sequence[PlannedSample]) -> PlannedSample:
        """It keeps the details that none of them contradicts."""
        kept = {}
        for detail in asdict(self.defaults):
            values = {getattr(sample.details, detail) for sample in samples} - {"", None, ()}
            if len(values) == 1:
                kept[detail] = values.pop()
        kept.setdefault("sample_id", " + ".join(sample.details.sample_id for sample in samples))
        images = tuple(path for sample in samples for path in sample.images)
        return PlannedSample(replace(self.defaults, **kept), images)


def plan_intake(
    paths: Sequence[Path],
    defaults: Details,
    choices: ListChoices,
    species_by_animal: Mapping[str, Species] | None = None,
) -> Intake:
    """Each folder that holds images is a sample, however deep it lies.

    Subfolders are merged only where a list names the folder above them, and none of them. The
    lists are those among the paths or, failing that, those in the folders of folders.
    """
    places = [path.absolute() for path in paths]
    given = _lists(places)
    places = [place for place in places if place not in given] or [given[0].parent]
    if not (folders := _image_folders(places)):
        raise AcrosomeError("There are no images in {path}.", path=", ".join(map(str, paths)))
    routes = {folder: _route(folder, places) for folder in folders}
    above = dict.fromkeys(step for route in routes.values() for step in route[:-1])
    files = given or [file for folder in above for file in _lists(_contents(folder))]
    keys = {sample_key(step.name) for route in routes.values() for step in route}
    lists = [open_list(file, choices, keys) for file in files]
    listed, disputes = agreed(lists)
    for row in listed.values():
        if species := (species_by_animal or {}).get(tag_key(row.get("animal", ""))):
            row.setdefault("species", species)

    named = {step for route in routes.values() for step in route if sample_key(step.name) in listed}
    innermost = named - {parent for folder in named for parent in folder.parents}
    groups: dict[Path, list[Path]] = {}
    for folder, images in folders.items():
        owner = next((step for step in routes[folder] if step in innermost), folder)
        groups.setdefault(owner, []).extend(images)
    samples = []
    for folder, images in groups.items():
        if len(images) == 1 and images[0] in places:
            name = images[0].stem
        elif folder in named:
            name = folder.name
        else:
            name = " / ".join(step.name for step in routes[folder][1:]) or folder.name
        samples.append(PlannedSample(_details(name, defaults, listed), tuple(images)))
    remarks = [source.remark for source in lists if source.remark]
    remarks += disputes + _mismatches(samples, listed)
    return Intake(samples, lists, remarks, choices, defaults, listed)


def doubts(samples: Sequence[PlannedSample], products: Collection[str]) -> list[str]:
    """What may put a figure under the wrong animal's name, or against the wrong limit."""
    found = []
    counts = Counter(sample.details.sample_id for sample in samples)
    if twice := [name for name, count in counts.items() if count > 1]:
        found.append(_("More than one sample is called: {names}.", names=", ".join(twice)))
    if mixed := [sample.details.sample_id for sample in samples if len(sample.folders) > 1]:
        found.append(
            _(
                "Made from several folders, which must be of one ejaculate: {names}.",
                names=", ".join(mixed),
            )
        )
    known = {"", *map(tag_key, products)}
    stated = dict.fromkeys(sample.details.product for sample in samples)
    if unknown := [product for product in stated if tag_key(product) not in known]:
        found.append(
            _(
                "These products have no limit of their own in Settings, so the general limit "
                "applies: {names}.",
                names=", ".join(unknown),
            )
        )
    return found


def _details(name: str, defaults: Details, listed: Mapping[str, Stated]) -> Details:
    return replace(defaults, **listed.get(sample_key(name), {"sample_id": name}))


def _by_folder(images: Iterable[Path]) -> dict[Path, list[Path]]:
    folders: dict[Path, list[Path]] = {}
    for path in images:
        folders.setdefault(path.parent, []).append(path)
    return folders


def _image_folders(places: Sequence[Path]) -> dict[Path, list[Path]]:
    """Stray files beside the samples' folders make no sample, unless one of them is an image."""
    folders = _by_folder(list_images(places))
    above = {parent for folder in folders for parent in folder.parents}
    return {
        folder: files
        for folder, files in folders.items()
        if folder not in above
        or any(path in places or path.is_dir() or is_image(path) for path in files)
    }


def _route(folder: Path, places: Sequence[Path]) -> list[Path]:
    """The folders from the dropped one down to this one."""
    steps = [*reversed(folder.parents), folder]
    return steps[next((k for k, step in enumerate(steps) if step in places), -1) :]


def _contents(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir(), key=natural_order)
    except OSError as error:
        raise unreadable(folder, error) from error


def _lists(paths: Sequence[Path]) -> list[Path]:
    tables = [path for path in paths if path.suffix.lower() in _TABLES and path.is_file()]
    return [path for path in tables if not path.name.startswith(_NOT_LISTS)]


def _mismatches(samples: Sequence[PlannedSample], listed: Mapping[str, Stated]) -> list[str]:
    names = [sample.details.sample_id for sample in samples]
    queued, remarks = set(map(sample_key, names)), []
    if absent := [row["sample_id"] for key, row in listed.items() if key not in queued]:
        remarks.append(_("In the list, but with no images: {names}.", names=", ".join(absent)))
    if listed and (unlisted := [name for name in names if sample_key(name) not in listed]):
        remarks.append(
            _("Not in the list, so without details: {names}.", names=", ".join(unlisted))
        )
    return remarks
