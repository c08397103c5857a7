"""What the commands ask of the place that keeps index versions."""

from contextlib import AbstractContextManager
from typing import Protocol

from es_smoke.search.interface import Engine
from es_smoke.search.version import Version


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
