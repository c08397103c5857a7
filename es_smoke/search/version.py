"""An index version: labelled sentences with their terms, written once and never changed."""

import datetime
import hashlib
from collections import Counter
from typing import Literal

import msgspec
from msgspec import Struct, field

from es_smoke.extract import Extractor, fingerprint
from es_smoke.extract.wording import Wording
from es_smoke.records import DateOrder, Label, MethodName

FORMAT = 1
KEPT_VERSIONS = 3  # the live one, and those that a rollback can reach
K1 = 1.5
B = 0.75


class Example(Struct, frozen=True, omit_defaults=True, gc=False):
    """A labelled smoking sentence. Its place in the version is its ordinal, which breaks tied scores."""

    text: str
    label: Label
    terms: str  # separated by spaces, and ready for the whitespace analyzer
    source: Literal["starter", "site"]
    date: datetime.date | None = None
    date_order: DateOrder | None = None  # of any date in its text

    def __repr__(self) -> str:
        return f"Example(label={self.label.value!r}, source={self.source!r})"


class Manifest(Struct, frozen=True):
    """All that a run needs to know of a version. `vocabulary` and `wording` can hold words from notes."""

    format: int
    model: str  # identifies the examples with their terms; a result's `model` is made from it
    method: MethodName
    fingerprint: str  # identifies how the terms were made
    starter: bool
    counts: dict[Label, int]
    vocabulary: frozenset[str]
    wording: Wording = field(default_factory=Wording)

    def extractor(self, date_order: DateOrder | None = None) -> Extractor:
        return Extractor(self.method, self.wording, self.vocabulary, date_order)

    def __repr__(self) -> str:
        return f"Manifest(model={self.model!r}, method={self.method!r})"


class Version(Struct, frozen=True):
    manifest: Manifest
    examples: list[Example]


def version_of(examples: list[Example], method: MethodName, wording: Wording, *, starter: bool) -> Version:
    manifest = Manifest(
        format=FORMAT,
        model=hashlib.sha256(msgspec.json.encode([fingerprint(method), wording, examples])).hexdigest()[:8],
        method=method,
        fingerprint=fingerprint(method),
        starter=starter,
        counts=dict(Counter(example.label for example in examples)),
        vocabulary=frozenset(" ".join({example.terms for example in examples}).split()),
        wording=wording,
    )
    return Version(manifest, examples)
