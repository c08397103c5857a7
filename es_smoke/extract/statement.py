"""What a method finds in a note."""

from msgspec import Struct


class Statement(Struct, array_like=True, gc=False):
    """A smoking statement (S³) at `text[start:end]`, described but not labelled."""

    start: int
    end: int
    terms: str
    pack_years: float | None = None
    years_since_quit: float | None = None
