"""Morphology as a second assay of a record. Every slide is simulated."""

import csv
import json
from dataclasses import replace
from functools import partial

import pytest

import acrosome_app
from acrosome_app.assays.assay import BLURRED_HEAD, UNCLEAR_FORM
from acrosome_app.assays.morphology import ASSAY
from acrosome_app.domain.calls import Answer, Mark
from acrosome_app.domain.decisions import Disposition
from acrosome_app.domain.grades import Defect
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.labels import TrainingPlan
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.domain.records import Details, Step
from acrosome_app.domain.results import Criteria, Verdict
from acrosome_app.lab.lab import Lab
from acrosome_app.lab.records.worklist import step_for
from acrosome_app.lab.training.kept_labels import keep_labels
from acrosome_app.lab.training.retraining import retrain
from acrosome_app.lab.training.training_sets import from_labels
from acrosome_app.report.export.reports import write_report
from tests.stud import signed
from tests.support import analysed, pdf_pages
from tests.whole_cells import POOR, SOUND, Slide, count_all, joint_count

BOTH = Criteria(assays=("acrosome", "morphology"))
INTACT = Answer(Mark.INTACT)


@pytest.fixture(scope="session")
def poor(tmp_path_factory):
    return Slide(tmp_path_factory.mktemp("poor"), POOR, fields=8)


@pytest.fixture(scope="session")
def sound(tmp_path_factory):
    return Slide(tmp_path_factory.mktemp("sound"), SOUND, seed=4)


def under(home, criteria):
    lab = Lab(home)
    lab.save_settings(replace(lab.settings, criteria=criteria))
    return lab


def counted(lab, slide, details=None):
    record = analysed(lab, slide.folder, details)
    return count_all(lab, record, partial(slide.keys_for, record.analysis.sample))


def verdicts(lab, record):
    return {check.name: check.verdict for check in lab.signing.assess(record.number).checks}


def test_the_command_reads_it_by_default_and_leaves_the_acrosomes_as_they_were(
    acrosome, poor, tmp_path
):
    both = json.loads(acrosome("analyse", poor.folder, "--json", "--heads", tmp_path / "a.csv")[1])
    alone = json.loads(acrosome("analyse", poor.folder, "--json", "--assay", "acrosome")[1])
    read = both["assays"].pop("morphology")
    assert both == alone
    assert read["percent"] == pytest.approx(100 * poor.abnormal_share(), abs=10)
    assert (read["provisional"], read["verdict"]) == (True, None)
    shares = {one["name"]: one["percent"] for one in read["classes"]}
    assert shares["normal"] + read["percent"] == pytest.approx(100, abs=0.11)
    assert shares["proximal droplet"] > 10 > shares["distal droplet"]
    tails = [row["tail"] for row in csv.DictReader((tmp_path / "a.csv").open())]
    assert len(list(filter(None, tails))) == read["cells"]
    only = acrosome_app.analyse(poor.folder, assays="morphology")
    assert (only.damaged_percent, only.assays["morphology"]["percent"]) == (None, read["percent"])
    assert acrosome("analyse", poor.folder, "--assay", "motility")[0] == 2


def test_images_that_cannot_show_tails_get_a_note(acrosome, data):
    printed = acrosome("analyse", data / "ram-fluorescence/images/IMG_0169.JPG")[1]
    assert "cannot show tails" in printed and "Normal cells" not in printed


def test_one_pass_settles_both_and_a_poor_morphology_rejects_the_dose(home, poor, tmp_path):
    lab = under(home, BOTH)
    record, shown = counted(lab, poor)
    acrosomes, morphology = record.results
    assert verdicts(lab, record) == {"acrosome": Verdict.PASS, "morphology": Verdict.FAIL}
    assert shown < acrosomes.count.cells + morphology.count.cells
    record = signed(lab, record)
    assert record.decision.disposition is Disposition.REJECT
    assert Lab(home).records.load(record.number).results == record.results
    for name in ("a.pdf", "a.csv"):
        write_report(tmp_path / name, [record], lab.settings.laboratory)
    assert "below the minimum of 70%" in pdf_pages(tmp_path / "a.pdf")[1]
    (row,) = csv.DictReader((tmp_path / "a.csv").open(encoding="utf-8-sig"))
    normal = 100 - 100 * morphology.count.against / morphology.count.cells
    assert float(row["morphology_normal_percent"]) == pytest.approx(normal, abs=0.06)


def test_a_laboratory_that_notes_defects_as_in_release_2_gets_no_green_pass(home, poor):
    lab = under(home, Criteria(defects=(*Defect, "diadem")))
    record, _shown = counted(lab, poor)
    assert lab.signing.assess(record.number).proposal is Disposition.REJECT
    assert [share.name for share in record.results[0].count.defects] == [*Defect, "diadem"]


def test_it_is_read_later_when_a_product_comes_to_need_it(home, sound):
    record = analysed(Lab(home), sound.folder)
    assert list(record.parts) == ["acrosome"]
    record, _shown = count_all(Lab(home), record, lambda _key: (INTACT, ()))
    lab = under(home, BOTH)
    record = lab.editor.refresh(record.number)
    assert (step_for(lab, record), lab.signing.assess(record.number).proposal) == (
        Step.ANALYSIS,
        None,
    )
    later = finish(lab.samples.analyse_waiting(record.number))
    assert later.results[0].reading == record.results[0].reading
    later, _shown = count_all(lab, later.facing("morphology"), lambda _key: (Answer("normal"), ()))
    assert lab.signing.assess(later.number).proposal is Disposition.RELEASE


@pytest.mark.parametrize(("every", "verdict"), [(1000, Verdict.PASS), (3, Verdict.FAIL)])
def test_a_single_defect_has_its_own_limit_and_the_count_waits_for_it(home, sound, every, verdict):
    lab = under(
        home, replace(BOTH, limits=(("morphology", 0.7),), defect_limits=(("detached", 0.09),))
    )
    cells = iter(range(1, 1000))
    record, shown = count_all(
        lab,
        analysed(lab, sound.folder),
        lambda _key: (INTACT, () if next(cells) % every else (Defect.DETACHED_HEAD,)),
    )
    assert verdicts(lab, record) == {"acrosome": "pass", "morphology": "pass", "detached": verdict}
    assert shown > 70 or verdict is Verdict.FAIL


@pytest.mark.parametrize("hide", [(Answer(Mark.UNCLEAR), ()), (INTACT, (UNCLEAR_FORM,))])
def test_skipping_the_abnormal_cells_buys_no_pass(home, poor, hide):
    lab = under(home, BOTH)
    record = analysed(lab, poor.folder)

    def press(key):
        pressed, noted = poor.keys_for(record.analysis.sample, key)
        return hide if noted else (pressed, noted)

    assert verdicts(lab, count_all(lab, record, press)[0])["morphology"] is Verdict.WITHHELD


def test_undoing_a_failed_count_and_calling_all_normal_buys_no_pass(home, poor):
    lab = under(home, BOTH)
    record, _shown = counted(lab, poor)
    session = joint_count(lab, record.facing("morphology"))
    undone = []
    while session.last_calls:
        undone += session.undo("Tech")
    lab.records.add_calls(record.number, undone)
    again, _shown = count_all(
        lab, lab.editor.open(record.number).facing("morphology"), lambda _key: (INTACT, ())
    )
    assert verdicts(lab, again)["morphology"] is Verdict.FAIL
    marked = lab.reviews.mark(
        record.number, again.analyses["morphology"].flagged, "normal", assay="morphology"
    )
    assert verdicts(lab, marked)["morphology"] is Verdict.FAIL


@pytest.mark.parametrize(
    ("pressed", "noted", "mark", "defects"),
    [
        (Mark.DAMAGED, (), "normal", ()),
        (Mark.INTACT, ("bent_tail", "coiled_tail"), "abnormal", ("bent or coiled",)),
        (Mark.INTACT, ("knobbed acrosome",), "abnormal", ("abnormal head", "knobbed acrosome")),
        (Mark.INTACT, ("diadem",), "abnormal", ("diadem",)),
        (Mark.UNCLEAR, (), Mark.UNCLEAR, None),
        (Mark.UNCLEAR, ("distal_droplet",), "abnormal", ("distal droplet",)),
        (BLURRED_HEAD, (), "normal", ()),
    ],
)
def test_what_the_keys_of_a_joint_count_mean(pressed, noted, mark, defects):
    assert ASSAY.understood(Answer(pressed), noted, BOTH) == Answer(mark, defects=defects)


def test_calls_train_a_model_that_gives_verdicts_once_it_is_approved(home, poor, sound, tmp_path):
    lab = under(
        home, replace(BOTH, fixed_count=45, minimum_heads=60, limits=(("morphology", 0.35),))
    )
    for seed in range(20, 25):
        counted(lab, Slide(tmp_path / str(seed), POOR, 60, seed), Details(str(seed)))
    keep_labels(lab.records, lab.labels)
    heads = from_labels(lab.labels, Optics.PHASE, Species.BOAR, "morphology")
    plan = TrainingPlan("ours", Optics.PHASE, "counts", assay="morphology")
    library = lab.library.of("morphology")
    name = library.add(finish(retrain(heads, plan, lab.library)))
    assert lab.library.names() == ["boar-phase", "boar-stained"]
    assert analysed(lab, sound.folder).results[1].verdict is Verdict.WITHHELD
    library.approve(name, "Vet")
    found = [analysed(lab, slide.folder).results[1] for slide in (sound, poor)]
    assert (found[0].verdict, found[1].verdict is Verdict.PASS) == (Verdict.PASS, False)
    assert "distal droplet" in found[0].reading.unproven_defects
    acrosome_app.back_up(backup := tmp_path / "a.acrobackup")
    acrosome_app.restore(backup)
    assert library.load(name).stamp.approval


def test_it_is_trained_from_folders_named_after_its_classes(acrosome, tmp_path):
    classes = {"Normal": {}, "detached": {"detached": 1}, "bent_or_coiled": {"bent or coiled": 1}}
    for seed, (name, shares) in enumerate(classes.items()):
        Slide(tmp_path / "labelled" / name, shares, 30, seed)
    out = tmp_path / "ours.acromodel"
    status, printed, errors = acrosome(
        "train", tmp_path / "labelled", "--assay", "morphology", "--out", out, "--json"
    )
    assert (status, json.loads(printed)["auc"] > 0.9) == (0, True), errors
    result = acrosome_app.analyse(tmp_path / "labelled/bent_or_coiled", out)
    assert result.record.parts["morphology"].model.name == "ours"
    assert result.assays["morphology"]["percent"] > 85


def test_there_is_no_figure_where_most_heads_show_no_tail(tmp_path):
    slide = Slide(tmp_path, {"detached": 0.3}, cells=40)
    read = acrosome_app.analyse(slide.folder, assays="morphology", thumbnails=False)
    sample = read.record.analyses["morphology"].sample
    described = ASSAY.described(sample, Species.BOAR)
    loose = [key for key in sample.counted() if "detached_head" in slide.keys_for(sample, key)[1]]
    assert ASSAY.refusal([described[key] for key in loose]).code == "no_tails"
    assert ASSAY.refusal([described[key] for key in sample.counted()]) is None
