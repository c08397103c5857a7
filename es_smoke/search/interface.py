"""What the classifier asks of a search engine."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from es_smoke.records import Label
from es_smoke.search.version import Example, Manifest


class Hit(NamedTuple):
    score: float
    ordinal: int
    label: Label


class Engine(Protocol):
    """One pinned index version."""

    manifest: Manifest
    description: str  # the engine and the version, for people

    def search(self, queries: Sequence[str], k: int) -> list[list[Hit]]:
        """The top k hits of each query, by falling score and then rising ordinal. A failure raises EngineError.

        A query is at most 1,000 terms, separated by spaces. A repeated term counts each time.
        """

    def examples(self, ordinals: Sequence[int]) -> list[Example]:
        """The examples with these ordinals, in the same order."""
