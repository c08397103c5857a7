"""What the classifier asks of a search engine, and what the commands ask of the place that keeps its versions."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from es_smoke.records import Label
from es_smoke.version import Example, Manifest, Version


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


class Store(Protocol):
    """The versions kept under one index name, of which one is live."""

    def open(self) -> Engine:
        """Pin the live version. Its terms were made by this release's code, or else this raises EngineError."""

    def load(self) -> Version:
        """The whole live version, whichever release made its terms."""

    def publish(self, version: Version) -> Engine:
        """Write a version, check it, and only then make it live."""

    def rollback(self) -> Engine:
        """Make the version before the live one live again."""

    def scratch(self, version: Version) -> AbstractContextManager[Engine]:
        """A version that never goes live, and is gone when the block ends."""

    def close(self) -> None:
        """Release connections."""
