"""The options that say how to read notes."""

from es_smoke.cli.shared import option_group
from es_smoke.formats import ReadOptions


def _read_options() -> ReadOptions:
    return ReadOptions()


with_read_options = option_group("read_options", _read_options)
