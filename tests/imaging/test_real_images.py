"""The targets on real images, through the command line's own table of heads."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage as ndi
from skimage.draw import polygon2mask

from acrosome_app import api
from acrosome_app.analysis.analyser import Analyser, measure_for
from acrosome_app.analysis.fields import MeasureOptions
from acrosome_app.analysis.measuring import measure, measure_surveyed
from acrosome_app.analysis.survey import survey
from acrosome_app.domain.calls import ACROSOME
from acrosome_app.domain.heads import Fault, Rejection
from acrosome_app.domain.jobs import finish
from acrosome_app.domain.optics import Optics, Setup
from acrosome_app.domain.results import Analysis, Criteria
from acrosome_app.imaging.detection.crops import detect_in_crop
from acrosome_app.imaging.resampling import to_grey
from acrosome_app.report.export.reports import write_heads
from acrosome_app.storage.library import Library
from tests.support import sample_of, shared_tool


def against_reference(folder, sample, scores, tmp_path):
    tool = shared_tool("score_heads")
    write_heads(tmp_path / "heads.csv", {ACROSOME: Analysis(sample, scores=scores)})
    return tool.score(tool.read(folder / "heads.csv"), tool.read(tmp_path / "heads.csv"))


def test_stained_boar_heads_are_found_and_scored(data, home, tmp_path):
    stored, folder = Library(home).load("boar-stained"), data / "boar-stained"
    sample, _ = finish(measure_for([folder], Setup(), stored))
    analysis = Analyser(stored).analyse(sample, Criteria())
    found = against_reference(folder, analysis.sample, analysis.scores, tmp_path)
    assert min(found["recall"], found["precision"], found["auc"]) >= 0.97
    assert found["recall_damaged"] >= 0.96


@pytest.mark.parametrize("turn", [np.flipud, np.fliplr, np.rot90])
def test_boar_fields_fit_the_starter_whichever_way_up_they_are(data, home, turn):
    fields = [np.asarray(Image.open(path)) for path in (data / "boar-stained/400x").iterdir()]
    result = api.analyse(list(map(turn, fields)), "boar-stained", assays=ACROSOME)
    assert result.reliable


def test_bull_heads_are_found_in_phase_contrast(data, acrosome, tmp_path):
    """The frames of this film share their dead cells, and the reference has each in every frame."""
    tool, folder = shared_tool("score_heads"), data / "bull-phase"
    acrosome("detect", folder, "--optics", "phase", "--heads", tmp_path / "heads.csv")
    found = tool.score(tool.read(folder / "heads.csv"), tool.read(tmp_path / "heads.csv"))
    assert found["recall"] >= 0.99
    assert found["precision"] >= 0.98


def test_outlines_match_the_human_masks(data):
    dice = []
    for field in sample_of(data / "human-stained/images").fields:
        mask = Image.open((data / "human-stained/masks" / field.name).with_suffix(".png"))
        labels, count = ndi.label(np.asarray(mask.convert("L")) > 0)
        found = [polygon2mask(labels.shape, head.outline[:, ::-1]) for head in field.accepted]
        for true in (labels == k for k in range(1, count + 1)):
            dice.append(max(2 * (true & head).sum() / (true.sum() + head.sum()) for head in found))
    assert np.mean(dice) >= 0.88


def test_ram_heads_measure_as_isas_and_opencasa_found(data):
    fields = sample_of(data / "ram-fluorescence", optics=Optics.FLUORESCENCE).fields
    sizes_px = [(head.length_px, head.width_px) for field in fields for head in field.accepted]
    for published_um in ((8.22, 4.69), (8.28, 4.73)):
        assert 0.081 * np.mean(sizes_px, 0) == pytest.approx(published_um, rel=0.03)


@pytest.mark.parametrize(
    ("name", "optics"),
    [
        ("boar-stained/400x", Optics.STAINED),
        ("boar-stained/1000x", Optics.STAINED),
        ("human-stained/images", Optics.STAINED),
        ("bull-phase", Optics.PHASE),
        ("ram-fluorescence", Optics.FLUORESCENCE),
    ],
)
def test_the_optics_are_told_from_the_images(data, name, optics):
    assert finish(survey([data / name], Setup())).optics is optics


@pytest.fixture
def hard_case(data):
    def field(name, optics=Optics.PHASE, crops=False):
        surveyed = finish(survey([data / "hard-cases" / name], Setup(), optics, crops=crops))
        return finish(measure_surveyed(surveyed)).fields[0]

    return field


def test_heads_on_faint_tails_are_found_in_a_field_alone(hard_case):
    assert len(hard_case("five-clear-heads.jpg", Optics.STAINED).accepted) == 5


def test_heads_joined_at_the_neck_are_found(hard_case):
    field = hard_case("touching-pair.jpg", Optics.STAINED)
    places = [(220, 406), (442, 362), (925, 335), (1015, 380)]
    assert None not in [field.place_of(*place) for place in places]
    assert len(field.accepted) == 4


def test_a_vitality_stain_is_named_as_unsupported(hard_case):
    field = hard_case("eosin-nigrosin.jpg")
    assert Fault.VITALITY_STAIN in field.faults
    assert field.heads[field.place_of(905, 62)].rejection is Rejection.COLOUR


def test_blue_nuclei_are_found_beside_green_acrosomes(hard_case):
    field = hard_case("two-colour-fluorescence.jpg", Optics.FLUORESCENCE)
    blue = [(38, 252), (130, 315), (298, 396), (84, 616), (414, 666), (398, 590), (520, 606),
            (516, 666), (650, 578), (463, 387), (586, 147), (704, 238), (640, 379)]  # fmt: skip
    found = np.array([(head.x, head.y) for head in field.accepted])
    assert sum(np.linalg.norm(found - place, axis=1).min() < 8 for place in blue) >= 11


@pytest.mark.parametrize("optics", [Optics.PHASE, Optics.STAINED])
def test_the_head_of_a_whole_cell_crop_is_found_and_debris_is_not_one(hard_case, optics):
    for name, centre in (("whole-cell-crop-1.png", (23, 97)), ("whole-cell-crop-2.png", (89, 18))):
        (head,) = hard_case(name, optics, crops=True).accepted
        assert (head.x, head.y) == pytest.approx(centre, abs=3)
    assert hard_case("debris-crop.png", optics, crops=True).accepted == ()


@pytest.mark.parametrize("optics", [Optics.PHASE, Optics.STAINED])
@pytest.mark.parametrize("length_px", [None, 35, 50, 70])
def test_nothing_on_a_clump_of_debris_is_counted(data, optics, length_px):
    options = MeasureOptions(optics, Setup(head_length_px=length_px))
    (field,) = finish(measure([data / "hard-cases/debris-clump.jpg"], options)).fields
    assert [head for head in field.accepted if np.hypot(head.x - 540, head.y - 480) < 230] == []


def test_pear_shaped_human_heads_are_not_turned_at_random(data):
    """Most of this set's tails lie on the left. No simulated head has this shape."""
    files = sorted((data / "human-unstained-heads/valid").rglob("*.*"))
    greys = (to_grey(np.asarray(Image.open(file))) for file in files)
    headings = [detect_in_crop(grey, Optics.PHASE)[0].shapes.heading[0] for grey in greys]
    assert np.mean(np.real(headings) > 0) > 0.65
