"""Makes every change to a record. Each is on disk before its method returns."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from acrosome_app.analysis.analyser import Analyser
from acrosome_app.analysis.by_eye import tally_analysis
from acrosome_app.analysis.crops import head_at
from acrosome_app.analysis.measuring import optics_of
from acrosome_app.analysis.verdict import against_limit
from acrosome_app.domain.errors import AcrosomeError, StaleRecordError
from acrosome_app.domain.jobs import Job, finish
from acrosome_app.domain.messages import Message, NoResult
from acrosome_app.domain.models import ModelStamp
from acrosome_app.domain.optics import Setup
from acrosome_app.domain.records import Amendment, Details, Record, Terms, now
from acrosome_app.domain.results import Analysis, Criteria, Result, Verdict
from acrosome_app.domain.samples import CLASSES, HeadKey, Label, Mark, Review, Sample, Selection
from acrosome_app.domain.settings import Settings
from acrosome_app.domain.staff import Act
from acrosome_app.lab.records.rereading import merged, set_aside
from acrosome_app.lab.staff.staff import Staff
from acrosome_app.lab.training.oversight import suspend_if_drifted
from acrosome_app.storage.database.herd import Herd
from acrosome_app.storage.database.labels import Labels
from acrosome_app.storage.database.outbox import Outbox
from acrosome_app.storage.database.records import Records
from acrosome_app.storage.database.second_calls import SecondCalls
from acrosome_app.storage.home import open_database
from acrosome_app.storage.library import AUTOMATIC, Library
from acrosome_app.storage.settings import load_settings, save_settings

_WAITING = Analysis(Sample(), no_result=Message(NoResult.WAITING))


class RecordService:
    """Records are named by their number. Any thread, and any other process, may change them."""

    def __init__(self, home: Path) -> None:
        database = open_database(home)
        self.home, self.library = home, Library(home)
        self.records, self.labels = Records(database), Labels(database)
        self.herd, self.staff = Herd(database), Staff(database)
        self.outbox, self.second_calls = Outbox(database), SecondCalls(database)
        self.settings = load_settings(home)
        self._lock = threading.RLock()
        self._analysers: dict[ModelStamp, Analyser] = {}
        self._latest: Record | None = None
        self._own_editions: dict[str, int] = {}
        self._undo: defaultdict[str, list[Review]] = defaultdict(list)

    def save_settings(self, settings: Settings, by: str = "", pin: str = "") -> None:
        """A change of the limits is logged, and needs a PIN if those are on."""
        before, after = self.settings.limits(), settings.limits()
        logged = self.staff.acting(
            by or settings.operator, pin, Act.CHANGED_LIMITS, before=before, after=after
        )
        with logged if after != before else nullcontext():
            save_settings(self.home, settings)
            self.settings = settings

    def criteria(self, record: Record) -> Criteria:
        """Those that the record's product has today."""
        return self.settings.criteria_for(record.details.product)

    def analyser(self, stamp: ModelStamp | None = None) -> Analyser:
        """For a record's model, or for the active one, with its approval as it stands now."""
        stamp = self.library.restamped(stamp) if stamp else self.library.load().stamp
        with self._lock:
            if stamp not in self._analysers:
                self._analysers[stamp] = Analyser(self.library.find(stamp))
            return self._analysers[stamp]

    def open(self, number: str) -> Record:
        """The record as it stands on disk."""
        with self._lock:
            latest, edition = self._latest, self.records.edition(number)
            if latest is None or (latest.number, latest.edition) != (number, edition):
                latest = self._latest = self.records.load(number)
            if latest.edition != self._own_editions.get(number):
                self._undo.pop(number, None)  # undoing would take back someone else's change
            return latest

    def queue(
        self,
        samples: Iterable[tuple[Details, Sequence[Path]]],
        model: str | None = None,
        setup: Setup | None = None,
    ) -> list[Record]:
        """By default with the active model and the chosen set-up."""
        stamp, setup = self.library.load(model).stamp, setup or self.settings.setup
        return [
            self._save(
                Record(
                    details,
                    replace(setup, species=details.species),
                    stamp,
                    _WAITING,
                    waiting_paths=tuple(map(str, paths)),
                    picks_starter=self._picks_starter(model),
                )
            )
            for details, paths in samples
        ]

    def add_images(self, number: str, paths: Sequence[Path]) -> Record:
        """Put images in the record's queue, for `analyse_waiting`."""
        if self.open(number).is_tally:
            raise AcrosomeError("A tally has no images. Start a new sample for them.")
        added = tuple(str(path.absolute()) for path in paths)
        return self._change(
            number, lambda record: replace(record, waiting_paths=record.waiting_paths + added)
        )

    def analyse_waiting(self, number: str, *, result_seen: bool = True) -> Job[Record]:
        """Only one of these may run for a record at a time; reviewing may go on meanwhile.

        Images added to a result that nobody has seen do not make a second test of the limit.
        """
        before = self.open(number)
        if not (paths := [Path(path) for path in before.waiting_paths]):
            return before
        stamp = before.model
        if before.picks_starter and not before.analysis.sample.shows_sperm:
            stamp = self.library.starter_for(optics_of(paths, before.setup)).stamp
        measured = yield from self.analyser(stamp).measure(
            paths, before.setup, crops=before.crops, into=set_aside(before.analysis.sample, paths)
        )

        def take_in(record: Record) -> Record:
            record = replace(
                record,
                model=stamp,
                waiting_paths=record.waiting_paths[len(paths) :],
                analysed=record.analysed if record.analysis.sample.fields else now(),
            )
            sample = record.analysis.sample
            extended = sample.extended or (result_seen and _was_undecided(record.analysis.result))
            grown = merged(sample, measured)
            if {field.digest for field in sample.fields} - {field.digest for field in grown.fields}:
                self._undo.pop(number, None)  # its marks are on a field that has been replaced
            return self._reanalysed(record, replace(grown, extended=extended))

        return self._change(number, take_in)

    def preview(self, image: Path, setup: Setup) -> Sample:
        return finish(self.analyser().measure([image], setup))

    def start_over(self, number: str, model: str | None = None) -> Job[Record]:
        """Measure the images again with the chosen set-up. Marks follow their heads.

        Files that were skipped are tried again.
        """
        before = _unsigned(self.open(number))
        old = before.analysis.sample
        paths = [Path(field.path) for field in old.fields] + list(map(Path, before.waiting_paths))
        if missing := next((path for path in paths if not path.exists()), None):
            raise AcrosomeError(
                "{path} has moved, so the sample cannot be measured again. It is unchanged.",
                path=missing,
            )
        paths += [Path(file.path) for file in old.skipped]
        setup = replace(self.settings.setup, species=before.details.species)
        if picks_starter := self._picks_starter(model):
            stamp = self.library.starter_for(optics_of(paths, setup, crops=before.crops)).stamp
        else:
            stamp = self.library.load(model).stamp
        measured = yield from self.analyser(stamp).measure(paths, setup, crops=before.crops)
        if {field.digest for field in old.fields} - {field.digest for field in measured.fields}:
            raise AcrosomeError(
                "Some images have changed or cannot be read any more. The sample is unchanged."
            )

        def take_in(record: Record) -> Record:
            self._undo.pop(number, None)
            record = replace(
                record,
                setup=setup,
                model=stamp,
                picks_starter=picks_starter,
                waiting_paths=record.waiting_paths[len(before.waiting_paths) :],
            )
            return self._reanalysed(record, measured.with_review_of(record.analysis.sample))

        return self._change(number, take_in)

    def mark(
        self,
        number: str,
        keys: Iterable[HeadKey],
        mark: Mark | None,
        selection: Selection = Selection.PICKED,
        grade: str = "",
    ) -> Record:
        """None removes the heads' marks."""
        repeats = self.open(number).analysis.sample.repeats
        cells = (repeats.get(key, key) for key in keys)
        changes = dict.fromkeys(cells, Label(mark, selection, grade) if mark else None)
        return self._review(number, lambda review: review.changed(changes))

    def confirm(self, number: str, keys: Iterable[HeadKey]) -> Record:
        """A person has looked at this whole page of heads, and each is as it is now shown."""
        page = list(keys)
        with self._lock:
            analysis = self.open(number).analysis
            marks, counted = analysis.sample.review.marks, analysis.sample.counted()
            shown = {
                key: marks[key]
                if marks.get(key) not in (None, Mark.RESTORED) or key not in counted
                else CLASSES[key in analysis.flagged]
                for key in page
                if key in counted or key in marks
            }
            labels = analysis.sample.review.labels
            changes = {
                key: Label(mark, Selection.PAGE, labels[key].grade if key in labels else "")
                for key, mark in shown.items()
                if key not in labels or not labels[key].random
            }
            return self._review(number, lambda review: review.changed(changes))

    def call(self, number: str, key: HeadKey, call: Label, person: str) -> Record:
        """One blind call of a guided count."""
        label = replace(call, selection=Selection.BLIND)
        record = self._review(
            number, lambda review: review.called_by(person.strip()).changed({key: label})
        )
        result = record.analysis.result
        if result and result.count and result.count.disagreement is not None:
            suspend_if_drifted(record.model, self.records, self.library)
        return record

    def add_head(self, number: str, digest: str, x: float, y: float) -> Record:
        """A head that the program has missed, at a point of a field."""

        def add(record: Record) -> Record:
            sample = record.analysis.sample
            (field,) = (field for field in sample.fields if field.digest == digest)
            known = (other.params for other in (field, *sample.fields) if other.params)
            if (params := next(known, None)) is None:
                raise AcrosomeError("The size of a head is not known. Give the set-up a scale.")
            grown = replace(field, heads=(*field.heads, head_at(field, x, y, params)))
            fields = tuple(grown if other is field else other for other in sample.fields)
            return self._reanalysed(record, replace(sample, fields=fields))

        with self._lock:
            fields = self._change(number, add).analysis.sample.fields
            place = next(len(field.heads) - 1 for field in fields if field.digest == digest)
            return self.mark(number, [(digest, place)], Mark.RESTORED)

    def start_tally(self, details: Details) -> Record:
        """A sample that is read at the eyepiece, with no images."""
        sample = Sample(review=Review(counted_by=details.operator, tally=()))
        stamp, setup = self.library.load().stamp, Setup(species=details.species)
        analysis = tally_analysis(sample, self.settings.criteria_for(details.product), stamp)
        return self._save(Record(details, setup, stamp, analysis))

    def tally(self, number: str, calls: Sequence[Label]) -> Record:
        """`calls` are all that have been made so far."""
        return self._review(number, lambda review: replace(review, tally=tuple(calls)))

    def toggle_field(self, number: str, digest: str) -> Record:
        return self._review(
            number,
            lambda review: replace(review, excluded_fields=review.excluded_fields ^ {digest}),
        )

    def can_undo(self, number: str) -> bool:
        return bool(self._undo.get(number))

    def undo(self, number: str) -> Record:
        def restore(record: Record) -> Record:
            if not self.can_undo(number):
                return record
            sample = replace(record.analysis.sample, review=self._undo[number][-1])
            return self._reanalysed(record, sample)

        with self._lock:
            record = self._change(number, restore)
            del self._undo[number][-1:]
            return record

    def edit(self, number: str, details: Details, by: str = "", pin: str = "") -> Record:
        """A product that raises the limit is logged, and needs a PIN if those are on."""
        record = self.open(number)
        about = _named(record) | {"product": details.product}
        logged = self.staff.acting(by or self.settings.operator, pin, Act.RAISED_LIMIT, **about)
        with logged if self.raises_limit(record, details) else nullcontext():
            return self._change(
                number, lambda record: self._reanalysed(replace(record, details=details))
            )

    def raises_limit(self, record: Record, details: Details) -> bool:
        """Whether these details could pass a sample that has been judged, and has not passed."""
        result = record.analysis.result
        if result is None or result.verdict not in (Verdict.FAIL, Verdict.COUNT_MORE):
            return False
        after = self.settings.criteria_for(details.product)
        return after.limit_fraction > self.criteria(record).limit_fraction

    def stands(self, terms: Terms) -> bool:
        """Whether a result that was judged on these terms would be judged on them today."""
        same_model = terms.model is None or terms.model == self.library.restamped(terms.model)
        return same_model and terms.criteria == self.settings.criteria_for(terms.product)

    def refresh(self, number: str) -> Record:
        """Apply changed limits, or a model's approval, to a record that is not signed off."""

        def bring_up_to_date(record: Record) -> Record:
            if (terms := record.terms) is None:
                return record
            return record if self.stands(terms) else self._reanalysed(record)

        return self._update(number, bring_up_to_date)

    def sign_off(self, number: str, person: str, seen: Result | None, pin: str = "") -> Record:
        """`seen` is the result that the person has read."""

        def sign(record: Record) -> Record:
            if record.analysis.result != seen or (record.terms and not self.stands(record.terms)):
                raise AcrosomeError("The result has just changed. Read it, then sign off again.")
            if record.analysis.result is None or record.waiting_paths:
                raise AcrosomeError(
                    "Only a sample with a result and no waiting images can be signed off."
                )
            if not person.strip():
                raise AcrosomeError("Signing off needs a name.")
            self._undo.pop(number, None)
            if self.settings.exchange_folder:
                self.outbox.add(number, record.revision)
            return replace(record, signature=signature)

        with self.staff.acting(person, pin, Act.SIGNED, **_named(self.open(number))) as signature:
            return self._change(number, sign)

    def amend(self, number: str, person: str, why: str, pin: str = "") -> Record:
        """Open a new revision of a signed record. The signed one stays as it is."""

        def reopen(record: Record) -> Record:
            if record.signature is None:
                raise AcrosomeError("This sample is not signed off, so it can simply be changed.")
            if not person.strip() or not why.strip():
                raise AcrosomeError("An amendment needs a name and a reason.")
            change = Amendment(signature.by, signature.at, why.strip())
            return replace(record, revision=record.revision + 1, amendment=change, signature=None)

        about = _named(self.open(number)) | {"reason": why.strip()}
        with self.staff.acting(person, pin, Act.AMENDED, **about) as signature:
            return self._update(number, reopen)

    def delete(self, number: str) -> None:
        self.records.delete(number)

    def _picks_starter(self, model: str | None) -> bool:
        return model is None and self.library.choice() == AUTOMATIC

    def _review(self, number: str, edit: Callable[[Review], Review]) -> Record:
        """A change to the review, which can be undone."""
        before = Review()

        def apply(record: Record) -> Record:
            nonlocal before
            before = record.analysis.sample.review
            named = replace(before, counted_by=before.counted_by or record.details.operator)
            return self._reanalysed(record, replace(record.analysis.sample, review=edit(named)))

        with self._lock:
            record = self._change(number, apply)
            self._undo[number].append(before)
            return record

    def _reanalysed(self, record: Record, sample: Sample | None = None) -> Record:
        sample, criteria = sample or record.analysis.sample, self.criteria(record)
        if record.is_tally:
            return replace(record, analysis=tally_analysis(sample, criteria, record.model))
        analyser = self.analyser(record.model)
        analysis = analyser.analyse(sample, criteria, record.details.species)
        return replace(record, model=analyser.stamp, analysis=analysis)

    def _change(self, number: str, edit: Callable[[Record], Record]) -> Record:
        return self._update(number, lambda record: edit(_unsigned(record)))

    def _update(self, number: str, edit: Callable[[Record], Record]) -> Record:
        """If another writer gets in first, the edit is made again on top of their change."""
        with self._lock:
            while True:
                record = self.open(number)
                with suppress(StaleRecordError):
                    edited = edit(record)
                    return record if edited is record else self._save(edited)

    def _save(self, record: Record) -> Record:
        with self._lock:
            saved = self._latest = self.records.save(record)
            self._own_editions[saved.number] = saved.edition
            return saved


def _named(record: Record) -> dict[str, str]:
    return {"report": record.report_number, "sample": record.details.sample_id}


def _was_undecided(result: Result | None) -> bool:
    """Whether a full count has been looked at, and has settled nothing."""
    if result is None or result.heads_counted < result.criteria.minimum_heads:
        return False
    return against_limit(result.interval, result.criteria.limit_fraction) is None


def _unsigned(record: Record) -> Record:
    if record.signature:
        raise AcrosomeError(
            '"{sample}" is signed off. Amend it to make a change.', sample=record.details.sample_id
        )
    return record
