"""What a technician should do next with the open sample. No state is a dead end."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from acrosome_app.analysis.guided_count import CountSession
from acrosome_app.domain.messages import VerdictReason
from acrosome_app.domain.records import Need, Record
from acrosome_app.domain.results import Basis, Verdict
from acrosome_app.gui.controller import AppController, Page
from acrosome_app.gui.menus import Menus
from acrosome_app.lab.capture.target import head_target, heads_counted
from acrosome_app.text.translation import _, ngettext


@dataclass(frozen=True)
class Step:
    prompt: str
    button: str
    take: Callable[[], object]


def next_step(record: Record, controller: AppController, menus: Menus) -> Step:
    if controller.watching and controller.watching[1] == record.number:
        target = head_target(controller.service.criteria(record))
        prompt = _watching(controller.watching[0].folder.name, record, target)
        return Step(prompt, _("Stop watching"), controller.stop_watching)
    at_bench = controller.at_bench == record.number
    if record.signature and at_bench:
        return Step(
            _("This result is signed off."), _("Start the next sample…"), menus.next_sample.trigger
        )
    if record.signature:
        worklist = menus.pages[Page.WORKLIST].trigger
        return Step(_("This result is signed off."), _("Go to the worklist"), worklist)
    if record.waiting_paths and controller.jobs.busy:
        return Step(_("The images are being analysed."), _("Cancel"), controller.jobs.cancel)
    if record.waiting_paths:
        analyse = partial(controller.analyse, record.number)
        return Step(_("Some images have not been analysed yet."), _("Analyse now"), analyse)
    if controller.better_model and not controller.jobs.busy:
        prompt, name = controller.better_model
        return Step(prompt, _("Analyse again"), partial(controller.analyse_again, name))
    return _towards_a_verdict(
        record, menus, count_is_due=controller.count_is_due, at_bench=at_bench
    )


def _towards_a_verdict(record: Record, menus: Menus, *, count_is_due: bool, at_bench: bool) -> Step:
    result, sample = record.analysis.result, record.analysis.sample
    by_eye = result is not None and result.basis is not Basis.MODEL
    decided = result is not None and result.verdict in (Verdict.PASS, Verdict.FAIL)
    calls = sample.review.blind_calls
    count = menus.count.trigger
    more = _("Add more images…"), menus.add_images.trigger
    if at_bench:
        more = _("Capture more"), menus.capture_more.trigger
    if record.need is Need.SIGNATURE and not count_is_due:
        return Step(_("The verdict is clear."), _("Sign off now…"), menus.sign_off.trigger)
    if record.is_tally:
        return Step(_("The tally has not settled the verdict."), _("Go on tallying"), count)
    if not CountSession.is_possible(sample):
        return Step(_("There are no heads to count yet."), *more)
    if result and result.verdict_reason.code == VerdictReason.COUNT_UNDECIDED:
        return Step(_("The sample is borderline."), _("Count on"), count)
    if by_eye and result and result.verdict_reason.code == VerdictReason.TOO_CLOSE:
        prompt = _("The sample is too close to the limit to decide. You can report it as that.")
        return Step(prompt, _("Sign off now…"), menus.sign_off.trigger)
    if record.need is Need.IMAGES:
        return Step(_("The verdict needs more heads."), *more)
    if calls:
        prompt = ngettext(
            "The guided count has {count} call.", "The guided count has {count} calls.", calls
        )
        return Step(prompt, _("Go on counting"), count)
    if decided:
        prompt = _("A routine check of the model is due on this sample.")
    elif result and not result.reliable:
        prompt = _("The model cannot read this sample. Call some heads by eye to get a verdict.")
    else:
        prompt = _("Call some heads by eye to get a verdict. It takes a few minutes.")
    return Step(prompt, _("Start the guided count"), count)


def _watching(folder: str, record: Record, target: int) -> str:
    counted = heads_counted(record)
    sentences = [
        ngettext(
            "Watching {folder}: {counted} of {count} head.",
            "Watching {folder}: {counted} of {count} heads.",
            target,
            folder=folder,
            counted=counted,
        )
    ]
    if counted >= target:
        sentences.append(_("The target is reached."))
    if not record.analysis.sample.fields:
        sentences.append(_("Take the first picture."))
    return " ".join(sentences)
