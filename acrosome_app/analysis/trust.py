"""Whether a model's figure can be believed for a sample, and what to be careful of."""

from acrosome_app.analysis.scoring import ScoredHeads
from acrosome_app.domain.heads import Fault, Rejection
from acrosome_app.domain.messages import Message, WarningCode
from acrosome_app.domain.models import ModelStamp
from acrosome_app.domain.optics import Optics, Species
from acrosome_app.domain.samples import Sample
from acrosome_app.imaging.quality import apparent_optics
from acrosome_app.learning.fit_checks import COMMITTEE, FitChecks
from acrosome_app.learning.model import Model

_MANY_BLURRED = 0.25
"""At 100x, one real head in six is usual."""
_FEWEST_BLURRED_TO_MENTION = 5
_MOSTLY_BLURRED = 0.5
"""The heads that pass are then the ones that the gate has missed."""


class Trust:
    def __init__(self, model: Model, stamp: ModelStamp) -> None:
        self._model, self._stamp = model, stamp
        self.checks = FitChecks(model.reference)
        self._own_optics = model.card.optics, apparent_optics(model.reference.features)

    def other_optics(self, heads: ScoredHeads) -> Optics | None:
        seen = apparent_optics(heads.features)
        return None if seen in self._own_optics else seen

    def judge(
        self,
        sample: Sample,
        heads: ScoredHeads,
        prevalence: float,
        other_optics: Optics | None,
        species: Species | None,
    ) -> tuple[list[Message], list[Message]]:
        """Reasons not to believe the figure at all, and reasons for caution."""
        card, distrust, cautions = self._model.card, [], []
        if other_optics:
            values = {"seen": other_optics, "expected": card.optics}
            distrust.append(Message(WarningCode.WRONG_OPTICS, values))
        failed = self.checks.failed(
            heads.scores, heads.features, prevalence, self._model.tolerances
        )
        blurred = heads.rejections.get(Rejection.BLURRED, 0)
        blurred_share = blurred / (blurred + len(heads.keys))
        unsupported = any(Fault.VITALITY_STAIN in field.faults for field in sample.included_fields)
        if failed - {COMMITTEE} or blurred_share > _MOSTLY_BLURRED or unsupported:
            distrust.append(Message(WarningCode.MISFIT))
        if any(Fault.SWIMMING in field.faults for field in sample.included_fields):
            distrust.append(Message(WarningCode.NOT_FIXED))
        if not card.validation.strong_enough:
            distrust.append(Message(WarningCode.WEAK_MODEL))
        if self._stamp.suspended:
            distrust.append(Message(WarningCode.MODEL_DRIFTED))
        if self._stamp.approval is None:
            standing = {"model": self._stamp.name, "simulated": card.only_simulated}
            cautions.append(Message(WarningCode.NOT_VALIDATED, standing))
        elif not card.validation.tested_on_new_slides:
            cautions.append(Message(WarningCode.SLIDE_ERROR_UNKNOWN))
        if blurred_share > _MANY_BLURRED and blurred >= _FEWEST_BLURRED_TO_MENTION:
            counts = {"heads": blurred, "share": blurred_share}
            cautions.append(Message(WarningCode.MANY_BLURRED, counts))
        if COMMITTEE in failed:
            cautions.append(Message(WarningCode.COMMITTEE_DISAGREES))
        if species not in (None, card.species):
            cautions.append(Message(WarningCode.OTHER_SPECIES, {"trained_on": card.species}))
        return distrust, cautions
