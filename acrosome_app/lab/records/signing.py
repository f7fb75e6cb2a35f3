"""Signing a result off, and amending it."""

from dataclasses import replace
from pathlib import Path

from acrosome_app.domain.errors import AcrosomeError
from acrosome_app.domain.records import Amendment, Record
from acrosome_app.domain.results import Result, SecondReading, Verdict
from acrosome_app.domain.staff import Act, log_entry
from acrosome_app.lab.records.editor import Editor, named
from acrosome_app.lab.staff.staff import Staff
from acrosome_app.storage import issued_reports
from acrosome_app.storage.issued_reports import IssuedReport
from acrosome_app.text.methods import with_its_words


class Signing:
    def __init__(self, editor: Editor, staff: Staff, home: Path) -> None:
        self._editor, self._staff, self._home = editor, staff, home

    def sign_off(self, number: str, person: str, seen: Result | None, pin: str = "") -> Record:
        """`seen` is the result that the person has read. It is frozen with its words."""

        def sign(record: Record) -> Record:
            result, terms = record.analysis.result, record.terms
            if result != seen or (terms and not self._editor.stands(terms)):
                raise AcrosomeError("The result has just changed. Read it, then sign off again.")
            if result is None or record.waiting_paths:
                raise AcrosomeError(
                    "Only a sample with a result and no waiting images can be signed off."
                )
            if not person.strip():
                raise AcrosomeError("Signing off needs a name.")
            analysis = replace(record.analysis, result=with_its_words(result))
            return replace(record, analysis=analysis, signature=who)

        who = self._staff.identify(person, pin)
        before = self._editor.open(number)
        logged = log_entry(who, Act.SIGNED, **named(before))
        send = bool(self._editor.settings.exchange_folder) and not before.details.is_demo
        signed = self._editor.change(number, sign, logged, send=send)
        verdict = seen.verdict if seen else None
        issued_reports.note(self._home, IssuedReport(number, signed.revision, verdict))
        return signed

    def amend(self, number: str, person: str, why: str, pin: str = "") -> Record:
        """Open a new revision of a signed record. The signed one stays as it is."""

        def reopen(record: Record) -> Record:
            if record.signature is None:
                raise AcrosomeError("This sample is not signed off, so it can simply be changed.")
            if not person.strip() or not why.strip():
                raise AcrosomeError("An amendment needs a name and a reason.")
            reopened = replace(
                record,
                revision=record.revision + 1,
                amendment=Amendment(who.by, who.at, why.strip()),
                signature=None,
                keeps_signed_result=True,
            )
            return self._editor.judged(reopened) if _passed_over_calls(record) else reopened

        who = self._staff.identify(person, pin)
        about = named(self._editor.open(number))
        logged = log_entry(who, Act.AMENDED, **about, reason=why.strip())
        return self._editor.update(number, reopen, logged)


def _passed_over_calls(record: Record) -> bool:
    """A pass is not signed again unless it has weighed every blind call."""
    result, review = record.analysis.result, record.analysis.sample.review
    if result is None or result.verdict is not Verdict.PASS:
        return False
    on_blind_calls = result.count is not None and result.count.blind
    second = SecondReading in map(type, result.readings)
    return bool((review.counted and not on_blind_calls) or (review.second and not second))
