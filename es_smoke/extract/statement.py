"""What a method finds in a note."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from es_smoke.extract.bounds import Bounds
from es_smoke.records import Detail


class Amounts(Struct, array_like=True, gc=False):
    """The figures that one statement gives."""

    pack_years: Bounds | None = None
    packs_a_day: Bounds | None = None
    years_smoked: Bounds | None = None
    years_off: Bounds | None = None  # breaks between the start and the end
    years_since_start: Bounds | None = None
    years_since_quit: Bounds | None = None
    start_age: Bounds | None = None
    quit_age: Bounds | None = None
    age: Bounds | None = None  # the patient's own, looked for only beside one of those ages


class Phrasing(NamedTuple):
    words: list[str]
    tags: str
    after_rules: str


NO_PHRASING = Phrasing([], "", "")


class Statement(Struct, array_like=True, gc=False):
    """A smoking statement (S³) at `text[start:end]`, described but not labelled."""

    start: int
    end: int
    findings: str  # separated by spaces; for the paper method, its words
    terms: str  # the text of its match query
    amounts: Amounts | None = None
    detail: Detail | None = None
    authority: int = 0  # 1 if it corrects the record, and -1 if it only quotes an earlier one
    phrasing: Phrasing = NO_PHRASING  # only until its terms are made
    unusualness: int | None = None  # of its wording, for its findings
    telling: Sequence[str] = ()  # what makes that unusual, if it is
    taught: Literal["sentence", "lesson"] | None = None  # how a site's own examples reach it
