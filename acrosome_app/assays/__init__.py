"""The questions that can be asked of a cell. Each has a folder, and a place in this list."""

from acrosome_app.assays import acrosome

ASSAYS = {assay.name: assay for assay in (acrosome.ASSAY,)}
