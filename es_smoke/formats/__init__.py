"""Files → notes, and results → files. Each format has its own module."""

from es_smoke.formats.columns import ReadOptions
from es_smoke.formats.notes import read_notes
from es_smoke.formats.writing.output import refuse_overwrite
from es_smoke.formats.writing.sheet import write_sheet

__all__ = ["ReadOptions", "read_notes", "refuse_overwrite", "write_sheet"]
