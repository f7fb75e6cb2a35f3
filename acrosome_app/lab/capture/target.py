"""How many heads to take at the microscope. The number is set beforehand, never by the verdict."""

from acrosome_app.domain.records import Record
from acrosome_app.domain.results import Criteria


def head_target(criteria: Criteria, already: int = 0) -> int:
    """A full count. A sample that has one already is taken on to the next multiple of it."""
    full = max(criteria.minimum_heads, criteria.fixed_count or 0)
    return (already // full + 1) * full


def heads_counted(record: Record) -> int:
    return len(record.analysis.sample.counted())
