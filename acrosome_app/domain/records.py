"""A sample as the laboratory keeps it."""

import re
import secrets
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from enum import StrEnum, auto

from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.decisions import Decision, Disposition
from acrosome_app.domain.grades import Share
from acrosome_app.domain.models import ModelStamp, Signature
from acrosome_app.domain.optics import Setup, Species
from acrosome_app.domain.results import Analysis, Basis, Criteria, Result, Verdict

_DEMO_ID_OF_VERSION_1 = "Demo (simulated)"
RULES = 2
"""Raise it when the way from evidence to a verdict changes. Open samples are then judged again."""


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


def new_report_number() -> str:
    """Random, so that it stays unique across computers and after a backup is restored."""
    return f"{now():%Y%m%d}-{secrets.token_hex(4).upper()}"


def report_number(number: str, revision: int) -> str:
    return f"{number}-A{revision}" if revision else number


def split_report_number(text: str) -> tuple[str, int | None]:
    """The record's number, and the revision if the text names an amendment."""
    number = text.strip().upper()
    match = re.fullmatch(r"(.+-.+)-A(\d+)", number)
    return (match[1], int(match[2])) if match else (number, None)


@dataclass(frozen=True)
class Details:
    sample_id: str
    animal: str = ""
    species: Species = Species.BOAR
    collected: date | None = None
    operator: str = ""
    notes: str = ""
    control: bool = False
    """A re-read of the control slide that `animal` names."""
    batch: str = ""
    product: str = ""
    """Such as fresh or thawed. It chooses the limit and the minimum count."""
    extender: str = ""
    hours: float | None = None
    """In storage."""
    extra: tuple[tuple[str, str], ...] = ()
    """The heading and the cell of each other column of a sample list."""
    demo: bool = False
    motility_percent: float | None = None
    progressive_motility_percent: float | None = None
    concentration_million_per_ml: float | None = None
    volume_ml: float | None = None
    sources: tuple[tuple[str, str], ...] = ()
    """The file that each measurement was read from, by its name. The others were typed."""

    @property
    def is_demo(self) -> bool:
        """Its heads are simulated, and must stay out of the laboratory's labels."""
        return self.demo or self.sample_id == _DEMO_ID_OF_VERSION_1

    def extra_by_heading(self) -> dict[str, str]:
        """Cells that share a heading are joined."""
        return {
            heading: "; ".join(cell for other, cell in self.extra if other == heading)
            for heading, _cell in self.extra
        }


@dataclass(frozen=True)
class Amendment:
    by: str
    at: datetime
    why: str


class State(StrEnum):
    WAITING = auto()
    OPEN = auto()
    SIGNED = auto()


class Step(StrEnum):
    """What a person should do next with a sample, from the most urgent."""

    ANALYSIS = auto()
    PICTURES = auto()
    """Or a tally. It has neither yet."""
    IMAGES = auto()
    COUNT = auto()
    ROUTINE_CHECK = auto()
    NEW_VERDICT = auto()
    SIGNATURE = auto()
    EXPORT = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Terms:
    """What a verdict depends on, besides its sample."""

    criteria: Criteria
    model: ModelStamp | None
    product: str = ""
    rules: int = 0
    """`RULES` at the time."""
    other_models: tuple[ModelStamp, ...] = ()


@dataclass(frozen=True, eq=False)
class Part:
    """One assay's share of a record. All the parts' samples hold the same images and calls."""

    model: ModelStamp
    analysis: Analysis
    is_tally: bool = False
    """It is read at the eyepiece, and `model` plays no part."""
    asked: bool = True
    """False if it was read only because the images allowed it. It then has no say in the dose."""

    @property
    def assay(self) -> str:
        return self.analysis.sample.assay


@dataclass(frozen=True, eq=False)
class Record:
    """One revision of a sample. Revision 0 is the original, and each amendment adds one.

    `model`, `analysis`, `is_tally` and `asked` are those of the assay that it faces: the
    acrosome's, unless `facing` has turned it to another.
    """

    details: Details
    setup: Setup
    model: ModelStamp
    analysis: Analysis
    number: str = field(default_factory=new_report_number)
    analysed: datetime = field(default_factory=now)
    waiting_paths: tuple[str, ...] = ()
    """Images or folders that are queued but not analysed yet."""
    waiting_for: str = ACROSOME
    """The assay that they were added for."""
    revision: int = 0
    amendment: Amendment | None = None
    signature: Signature | None = None
    decision: Decision | None = None
    """A control slide has none, and nor has what releases 1 and 2 signed."""
    picks_starter: bool = False
    """Nobody chose `model`: it is the starter that suits the images, once there are any."""
    crops: bool = False
    """Each image holds one head."""
    is_tally: bool = False
    asked: bool = True
    others: tuple[Part, ...] = ()
    judged_by: Criteria | None = None
    keeps_signed_result: bool = False
    """An amendment has left the evidence and the product alone, so the figure does not move."""
    rules: int = RULES
    has_new_calls: bool = False
    """It has no result until it is judged with them."""
    edition: int = 0
    """How often the record has been saved. A save from an older edition is refused."""

    @property
    def assay(self) -> str:
        return self.analysis.sample.assay

    @property
    def parts(self) -> dict[str, Part]:
        """By assay, the acrosome's first."""
        parts = (Part(self.model, self.analysis, self.is_tally, self.asked), *self.others)
        return {part.assay: part for part in sorted(parts, key=lambda part: part.assay)}

    @property
    def analyses(self) -> dict[str, Analysis]:
        return {assay: part.analysis for assay, part in self.parts.items()}

    def with_part(self, part: Part) -> "Record":
        """It faces that part's assay."""
        others = tuple(other for other in self.parts.values() if other.assay != part.assay)
        return replace(self, others=others, **vars(part))

    @property
    def last_counter(self) -> str:
        """Of the assay that it faces, or else of another."""
        analyses = self.analysis, *self.analyses.values()
        return next(filter(None, (one.sample.review.last_counter for one in analyses)), "")

    def facing(self, assay: str) -> "Record":
        return self if assay == self.assay else self.with_part(self.parts[assay])

    @property
    def state(self) -> State:
        if self.signature:
            return State.SIGNED
        return State.WAITING if self.waiting_paths or self.is_awaited else State.OPEN

    @property
    def is_awaited(self) -> bool:
        """It has been listed or named, and nothing has been read of it yet."""
        begun = self.waiting_paths or self.is_tally or self.analysis.sample.skipped
        return not (begun or self.figure_was_seen or self.details.is_demo)

    @property
    def results(self) -> tuple[Result, ...]:
        """One for each assay that has been asked for and read."""
        return tuple(result for result in self.all_results if self.parts[result.assay].asked)

    @property
    def all_results(self) -> tuple[Result, ...]:
        return tuple(filter(None, (part.analysis.result for part in self.parts.values())))

    @property
    def criteria(self) -> Criteria | None:
        """Those that its results were judged by. None while it has no result."""
        return (self.judged_by or self.all_results[0].criteria) if self.all_results else None

    @property
    def terms(self) -> Terms | None:
        """None where there is no verdict that could change."""
        if self.signature or self.keeps_signed_result or self.criteria is None:
            return None
        first, *others = (None if one.is_tally else one.model for one in self.parts.values())
        product = self.details.product
        return Terms(self.criteria, first, product, self.rules, tuple(filter(None, others)))

    @property
    def figure_was_seen(self) -> bool:
        return bool(self.analysis.sample.fields or self.analysis.sample.calls)

    @property
    def report_number(self) -> str:
        return report_number(self.number, self.revision)


@dataclass(frozen=True, kw_only=True)
class Figure:
    """As much of one assay's result as lists and trends need."""

    assay: str = ACROSOME
    damaged_fraction: float | None = None
    """The share that counts against the limit."""
    interval: tuple[float, float] | None = None
    variance: float | None = None
    reliable: bool = False
    verdict: Verdict | None = None
    approved_model: bool = False
    model_sha256: str = ""
    basis: Basis = Basis.MODEL
    disagreement: float | None = None
    grades: tuple[Share, ...] = ()
    heads: int = 0
    limit_fraction: float | None = None
    blind_review: bool = False
    """Whether a full review was made without the model's answers in sight."""


@dataclass(frozen=True, kw_only=True)
class Listing(Figure):
    """A record's latest revision in a list, with the acrosomes' figure."""

    number: str
    sample_id: str
    animal: str
    control: bool
    analysed: datetime
    collected: date | None
    state: State
    batch: str = ""
    product: str = ""
    extender: str = ""
    hours: float | None = None
    next_step: Step = Step.NOTHING
    revision: int = 0
    demo: bool = False
    species: Species = Species.BOAR
    others: dict[str, Figure] = field(default_factory=dict, hash=False)
    """By assay."""
    decision: Disposition | None = None
    failed: tuple[str, ...] = ()
    """The criteria besides the acrosomes that it fails."""
    unsettled: tuple[str, ...] = ()
    """Those that its product needs, and that have no verdict."""

    def facing(self, assay: str) -> "Listing":
        """With that assay's figure in place of the acrosomes'."""
        if assay == self.assay:
            return self
        return replace(self, **vars(self.others.get(assay, Figure(assay=assay))))

    def without_figure(self) -> "Listing":
        return replace(self, **vars(Figure(assay=self.assay)))

    def without_verdict(self) -> "Listing":
        """For one whose terms have changed since it was judged."""
        others = {name: replace(one, verdict=None) for name, one in self.others.items()}
        unjudged = replace(self, verdict=None, others=others, failed=(), unsettled=())
        return replace(unjudged, next_step=Step.NEW_VERDICT)

    @property
    def report_number(self) -> str:
        return report_number(self.number, self.revision)

    @property
    def is_awaited(self) -> bool:
        return self.next_step is Step.PICTURES

    @property
    def counted_blind(self) -> bool:
        return self.blind_review or self.basis in (Basis.GUIDED_COUNT, Basis.TALLY)

    @property
    def provisional(self) -> bool:
        return self.basis is Basis.MODEL and not self.approved_model

    @property
    def day(self) -> date:
        """Of collection, if that is known."""
        return self.collected or self.analysed.date()


class Order(StrEnum):
    """What a list of records can be sorted by."""

    SAMPLE = auto()
    ANIMAL = auto()
    BATCH = auto()
    PRODUCT = auto()
    HOURS = auto()
    ANALYSED = auto()
    DAMAGED = auto()
    VERDICT = auto()
    BASIS = auto()
    NEXT_STEP = auto()


@dataclass(frozen=True)
class Search:
    """Which records to list. What is left as it is matches all."""

    text: str = ""
    state: State | None = None
    verdict: Verdict | None = None
    decision: Disposition | None = None
    day: date | None = None
    animal: str | None = None
    """Under any of its names in the herd register."""
    control: bool | None = None
    bases: tuple[Basis, ...] = ()
    model_sha256: str | None = None
    trusted: bool = False
    """Only figures that are reliable and not provisional."""
    assay: str = ACROSOME
    """The one that `bases`, `model_sha256` and `trusted` are of, and whose figures are listed."""
    batch: str | None = None
    since: date | None = None
    """Older samples still match while they are not signed off."""
    order: Order = Order.ANALYSED
    descending: bool = True
