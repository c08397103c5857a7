"""What a method finds in a note."""

from msgspec import Struct

from es_smoke.records import Detail


class Statement(Struct, array_like=True, gc=False):
    """A smoking statement (S³) at `text[start:end]`, described but not labelled."""

    start: int
    end: int
    terms: str  # separated by spaces
    pack_years: float | None = None
    years_since_quit: float | None = None
    detail: Detail | None = None
    authority: int = 0  # 1 if it corrects the record, and -1 if it only quotes an earlier one
    loose_ends: bool = False  # it has a negation or a word for quitting that no rule placed
