"""An engine as bytes for another process. They pin its version and hold no secret, since pickles get logged."""

import io
import pickle
from contextlib import ExitStack, closing
from typing import Any

from es_smoke.search.interface import Engine
from es_smoke.settings import Settings


def packed(engine: Engine) -> bytes:
    file = io.BytesIO()
    _Packer(file).dump(engine)
    return file.getvalue()


def unpacked(engine: bytes, cleanup: ExitStack) -> Engine:
    """A cluster is reached with this process's own password or API key, until `cleanup` closes."""

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, public: dict[str, Any]) -> object:
            from es_smoke.cluster.connection import Cluster  # slow to load, and the built-in engine has no use for it

            return cleanup.enter_context(closing(Cluster(Settings.with_own_secrets(public))))

    found: Engine = Unpacker(io.BytesIO(engine)).load()
    return found


class _Packer(pickle.Pickler):
    def persistent_id(self, part: object) -> dict[str, Any] | None:
        """A connection travels as its settings."""
        settings = getattr(part, "settings", None)
        return settings.without_secrets() if isinstance(settings, Settings) else None
