"""Has release 2 write the files in this folder, from simulated images.

It imports release 2, and not the present program. From the top of the repository:

    git worktree add ../release-2 ad2aa54
    PYTHONPATH=../release-2 QT_QPA_PLATFORM=offscreen python tests/formats/release-2/write.py OUT

OUT gets `home`, `home.acrobackup` and `said.json`, which is what release 2 says of that home.
The backup holds every signed revision, and is older than the open samples and the labels.
Numbers and times differ in each run, so the files here are never written again.
"""

# ruff: noqa: I001 (the order of imports would depend on which modules exist today)

import json
import os
import shutil
import sys
from contextlib import chdir
from dataclasses import replace
from datetime import date
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from pypdf import PdfReader

from acrosome_app import api
from acrosome_app.domain.grades import PURSEL, Defect
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Optics, Setup
from acrosome_app.domain.records import Details
from acrosome_app.domain.results import Criteria, Verdict
from acrosome_app.domain.samples import CLASSES, Label, Mark
from acrosome_app.domain.settings import Laboratory, Product, Settings
from acrosome_app.gui.app import create_application
from acrosome_app.gui.dialogs.technicians import _line as log_line
from acrosome_app.gui.main_window import MainWindow
from acrosome_app.gui.window_state import note_recent, remember
from acrosome_app.learning.fitting import Hyperparameters
from acrosome_app.learning.training import train
from acrosome_app.report.export.reports import write_exchange
from acrosome_app.workflow.analysis.fields import MeasureOptions
from acrosome_app.workflow.analysis.guided_count import CountSession
from acrosome_app.workflow.analysis.simulated import labelled_slide
from acrosome_app.workflow.records.approvals import approve_model
from acrosome_app.workflow.records.exchange import deliver
from acrosome_app.workflow.records.second_count import SecondCount
from acrosome_app.workflow.records.service import RecordService
from acrosome_app.workflow.training.kept_labels import keep_labels
from acrosome_app.workflow.training.labelling import start_labelling
from acrosome_app.workflow.training.retraining import validate_on_labels
from acrosome_app.workflow.training.training_sets import TrainingSet
from tests.support import SCOPE, counted_keys, truth_of, write_sample

PINS = {"Signer": "2468", "Operator": "1357"}
SIGNER = "Signer", PINS["Signer"]
STARTER = "boar-stained"
SETTINGS = Settings(
    laboratory=Laboratory("Laboratory (simulated data)", "Address"),
    criteria=Criteria(0.25, 100, grades=PURSEL, defects=(Defect.BENT_TAIL, "Own defect")),
    operator="Operator",
    setups=(Setup("Bench 1", head_length_px=48),),
    setup_name="Bench 1",
    products=(Product("Fresh", 0.2, 20), Product("Thawed", 0.5, 20)),
    exchange_folder="exchange",
)


def set_up(service):
    for name, pin in PINS.items():
        service.staff.add(name)
        service.staff.set_pin(name, pin)
    service.staff.switch_pins(True, *SIGNER)
    service.save_settings(SETTINGS, *SIGNER)
    plan = TrainingPlan("own", Optics.STAINED, "simulated slides")
    model = finish(train(slides(100, 8), plan, hyperparameters=Hyperparameters(12, 80, 10)))
    name = service.library.add(model)
    approve_model(service, name, *SIGNER)
    service.library.activate(name)


def slides(first_seed, count):
    seeds = range(first_seed, first_seed + count)
    return [head for seed in seeds for head in labelled_slide(SCOPE, 48, seed)]


def details(sample_id, animal, product="Fresh", **others):
    day = date(2026, 3, 2)
    return Details(sample_id, animal, collected=day, operator="Operator", product=product, **others)


def analysed(service, about, slide, model=None):
    """The record, and the right mark of each head. `slide` is (heads, damaged fraction, seed)."""
    images = write_sample(Path("images", about.sample_id), *slide)
    (record,) = service.queue([(about, [images])], model)
    record = finish(service.analyse_waiting(record.number))
    return record, truth_of(record, *slide)


def counted(service, record, label_of, most=None):
    analysis = record.analysis
    session = CountSession(analysis.sample, analysis.scores, service.criteria(record))
    for key in islice(iter(session.next_head, None), most):
        label = label_of(key)
        session.call(key, label.mark)
        record = service.call(record.number, key, label, "Operator")
    return record


def signed(service, record, verdict):
    assert record.analysis.result.verdict is verdict, record.analysis.result.verdict_reason
    return service.sign_off(record.number, "Signer", record.analysis.result, PINS["Signer"])


def model_result(service):
    about = details("model", "Animal 1", "Thawed", batch="B-7", extender="BTS", hours=1.5)
    about = replace(about, notes="Ñ", extra=(("Pen", "4"), ("Straw", "12")))
    signed(service, analysed(service, about, (24, 0.08, 1))[0], Verdict.PASS)


def guided_count(service):
    record, truth = analysed(service, details("counted", "Animal one"), (48, 0.5, 2))
    grades, defects = cycle(PURSEL), cycle([(Defect.BENT_TAIL,), (), ("Own defect",), (), ()])
    unclear = [Label(Mark.UNCLEAR)]

    def label_of(key):
        if unclear:
            return unclear.pop()
        grade = next(grades) if truth[key] is Mark.DAMAGED else ""
        return Label(truth[key], grade=grade, defects=next(defects))

    record = signed(service, counted(service, record, label_of), Verdict.FAIL)
    heads, second = dict(record.analysis.sample.heads()), SecondCount(record, {})
    for place, key in enumerate(second.waiting()):
        disputed = place < 3
        mark = CLASSES[(second.first[key] is Mark.DAMAGED) != disputed]
        position = key[0], heads[key].x, heads[key].y
        service.second_calls.add(record.number, position, "Signer", mark)


def tally(service):
    record = service.start_tally(details("tally", "Animal 2", product=""))
    damaged = [Label(Mark.DAMAGED, grade=grade, defects=()) for grade in PURSEL] * 6
    intact = [Label(Mark.INTACT, defects=(Defect.BENT_TAIL,) * (k < 9)) for k in range(182)]
    calls = [*intact[:90], *damaged, Label(Mark.UNCLEAR), *intact[90:]]
    signed(service, service.tally(record.number, calls), Verdict.PASS)


def amendment(service):
    """Its second signature waits in the outbox."""
    record, _truth = analysed(service, details("amended", "Animal 3"), (24, 0.75, 3))
    signed(service, record, Verdict.FAIL)
    deliver(service, write_exchange)
    service.amend(record.number, "Operator", "Debris was counted", PINS["Operator"])
    service.edit(record.number, replace(record.details, notes="One object removed"))
    signed(
        service,
        service.mark(record.number, counted_keys(record)[:1], Mark.NOT_A_HEAD),
        Verdict.FAIL,
    )


def half_finished_count(service):
    record, _truth = analysed(service, details("half-finished", "Animal 4", ""), (120, 0, 4))
    marks = cycle(CLASSES)
    record = counted(service, record, lambda _key: Label(next(marks)), most=20)
    assert record.analysis.result.verdict is Verdict.PASS, record.analysis.result.verdict_reason


def overruled_count(service):
    record, _truth = analysed(service, details("overruled", "Animal 5"), (48, 0.5, 5), STARTER)
    marks = cycle(CLASSES)
    record = counted(service, record, lambda _key: Label(next(marks)))
    assert record.analysis.result.verdict is Verdict.FAIL
    damaged = [
        key for key, mark in record.analysis.sample.review.marks.items() if mark is Mark.DAMAGED
    ]
    assert service.mark(record.number, damaged, Mark.INTACT).analysis.result.verdict is Verdict.PASS


def confirmed_page(service):
    """The page covers the first field, and reaches into the second, which has two picked marks."""
    record, truth = analysed(service, details("page", "Animal 6"), (24, 0.5, 6), STARTER)
    keys = counted_keys(record)
    first_field = [key for key in keys if key[0] == keys[0][0]]
    service.confirm(record.number, keys[: len(first_field) + 3])
    for key in keys[-2:]:
        service.mark(record.number, [key], truth[key])


def labels_and_a_correction(service):
    images = write_sample(Path("images", "labelled"), 12, 0.5, 7)
    options = MeasureOptions(Optics.STAINED, SETTINGS.setup)
    labelling = finish(start_labelling(images, options, service.library, service.labels))
    for key in labelling.order()[:6]:
        damaged = labelling.scores[key] > 0.5
        labelling.mark([key], CLASSES[damaged], "MAR" if damaged else "")
    head = dict(labelling.sample.heads())[key]
    service.labels.correct([(key[0], head.x, head.y)], CLASSES[not damaged])


def validated_starter(service):
    heads = TrainingSet(tuple(slides(200, 2)))
    finish(validate_on_labels(STARTER, heads, "simulated slides", service.library))
    approve_model(service, STARTER, *SIGNER)


def window_state(numbers):
    remember("theme", "dark")
    remember("language", "en")
    for number in numbers:
        note_recent(number)
    MainWindow().close()


def said_of(report_number):
    result = api.open_record(report_number)
    result.write_report("report.csv")
    said = {"json": result.to_dict()}
    for table, file in {"samples": "report.csv", "heads": "report-heads.csv"}.items():
        said[table] = Path(file).read_text("utf-8-sig").splitlines()
    if result.record.signature:
        result.write_report("report.pdf")
        pages = PdfReader("report.pdf").pages
        said["pdf"] = [line for page in pages for line in page.extract_text().splitlines()]
    return said


def said(service):
    listed = api.list_records()
    revisions = {
        f"{row['number']}-A{revision}": said_of(f"{row['number']}-A{revision}")
        for row in listed
        if row["state"] != "waiting"
        for revision in range(service.open(row["number"]).revision + 1)
    }
    labels = [
        [one.animal, one.label.selection, one.label.mark, one.label.grade, one.head.x, one.head.y]
        for one in service.labels.everything(Optics.STAINED)
    ]
    log = list(map(log_line, service.staff.log.entries()))
    return {"list": listed, "revisions": revisions, "labels": labels, "log": log}


def write(out):
    home = Path("home").absolute()
    os.environ["ACROSOME_HOME"] = str(home)
    Path(SETTINGS.exchange_folder).mkdir()
    service = RecordService(home)
    for step in (set_up, model_result, guided_count, tally, amendment):
        step(service)
    service.herd.merge("Animal one", "Animal 1")
    service.herd.retire("Animal 2", True)
    api.back_up("home.acrobackup")
    for step in (overruled_count, confirmed_page, labels_and_a_correction):
        step(service)
    for sample_id in ("counted", "overruled"):  # so their labels have no crops, which are large
        shutil.rmtree(Path("images", sample_id))
    keep_labels(service.records, service.labels)
    half_finished_count(service)
    service.queue([(details("waiting", "Animal 7"), [Path("images", "waiting")])])
    validated_starter(service)
    window_state(row["number"] for row in api.list_records())
    text = json.dumps(said(service), ensure_ascii=False, indent=1)
    shutil.copytree(home, out / "home", ignore=shutil.ignore_patterns("*.lock", "*.log"))
    shutil.copy("home.acrobackup", out)
    (out / "said.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    application, target = create_application(), Path(sys.argv[1]).absolute()
    with TemporaryDirectory() as scratch, chdir(scratch):
        write(target)
