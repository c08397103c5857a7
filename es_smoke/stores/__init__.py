"""Where index versions are kept: on a cluster if one is set, and otherwise on disk. Neither stands in for the other."""

from es_smoke.settings import Settings
from es_smoke.stores.interface import Store


def open_store(settings: Settings) -> Store:
    # Imported here because each engine's libraries take longer to load than a note takes to classify.
    if settings.uses_cluster:
        from es_smoke.stores.on_cluster import ClusterStore

        return ClusterStore(settings)
    from es_smoke.stores.on_disk import DiskStore

    return DiskStore(settings.home / settings.index)
