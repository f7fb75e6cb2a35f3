"""Whether a sample would be better measured again."""

from dataclasses import replace

from acrosome_app.domain.messages import WarningCode
from acrosome_app.domain.optics import Setup
from acrosome_app.domain.records import Record
from acrosome_app.imaging.features.learned import feature_table
from acrosome_app.imaging.quality import apparent_optics
from acrosome_app.storage.library import AUTOMATIC, Library
from acrosome_app.text.translation import _


def reason_to_repeat(record: Record, library: Library, setup: Setup) -> tuple[str, str] | None:
    """The reason, and the name of the model to use. `setup` is the one now chosen."""
    sample, result = record.analysis.sample, record.analysis.result
    if record.signature or not sample.fields or record.details.is_demo:
        return None
    if record.keeps_signed_result or (result and result.count):
        return None
    codes = [warning.code for warning in result.warnings] if result else []
    if WarningCode.WRONG_OPTICS in codes:
        features = feature_table(list(sample.counted().values()), 1)
        if fitting := library.best_for(apparent_optics(features)):
            name = fitting.stamp.name
            return _("The model {model} is for images like these.", model=name), name
    active, species = library.choice(), record.details.species
    if (
        active != AUTOMATIC
        and (active := library.for_species(species).stamp.name) != record.model.name
    ):
        return _(
            "This result is from {model}. New samples use {active}.",
            model=record.model.name,
            active=active,
        ), active
    if record.model.name in library.names():
        latest = library.load(record.model.name, species).stamp
        gives_none = not record.model.approval or WarningCode.OTHER_SPECIES in codes
        if gives_none and latest.approval and latest != record.model:
            return _("This model has been validated since."), active
    if record.model.simulated and library.is_retired(record.model):
        return _("This result is from an older starter model, which misreads real cells."), active
    if replace(setup, species=record.setup.species) != record.setup:
        return _(
            'This sample was not measured with the set-up "{name}" as it is now.', name=setup.name
        ), active
    return None
