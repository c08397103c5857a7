"""Where index versions are kept: on a cluster if one is set, and otherwise on disk. Neither stands in for the other."""

from es_smoke.engines.interface import Store
from es_smoke.settings import Settings


def open_store(settings: Settings) -> Store:
    # Imported here because each engine's libraries take longer to load than a note takes to classify.
    if settings.uses_cluster:
        from es_smoke.cluster.store import ClusterStore

        return ClusterStore(settings)
    from es_smoke.stores.local import LocalStore

    return LocalStore(settings.home / settings.index)
