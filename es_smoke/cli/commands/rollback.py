"""`es-smoke rollback`"""

from contextlib import closing

from es_smoke.cli.settings_options import with_settings
from es_smoke.cli.terminal import announce
from es_smoke.settings import Settings
from es_smoke.stores import open_store


@with_settings
def rollback(settings: Settings) -> None:
    """Make the version before the live one live again."""
    with closing(open_store(settings)) as store:
        announce(store.rollback())
