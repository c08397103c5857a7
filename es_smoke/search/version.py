"""An index version: labelled sentences with their terms, written once and never changed."""

import datetime
from typing import Literal

from msgspec import Struct

from es_smoke.records import Label, MethodName

FORMAT = 1
KEPT_VERSIONS = 3  # the live one, and those that a rollback can reach
K1 = 1.5
B = 0.75


class Example(Struct, frozen=True, gc=False):
    """A labelled smoking sentence. Its place in the version is its ordinal, which breaks tied scores."""

    text: str
    label: Label
    terms: str  # separated by spaces, and ready for the whitespace analyzer
    source: Literal["starter", "site"]
    date: datetime.date | None = None

    def __repr__(self) -> str:
        return f"Example(label={self.label.value!r}, source={self.source!r})"


class Manifest(Struct, frozen=True):
    """All that a run needs to know of a version. `vocabulary` can hold words from notes."""

    format: int
    model: str  # identifies the examples with their terms; a result's `model` is made from it
    method: MethodName
    fingerprint: str  # identifies how the terms were made
    starter: bool
    counts: dict[Label, int]
    vocabulary: frozenset[str]

    def __repr__(self) -> str:
        return f"Manifest(model={self.model!r}, method={self.method!r})"


class Version(Struct, frozen=True):
    manifest: Manifest
    examples: list[Example]
