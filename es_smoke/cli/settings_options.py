"""The flags that override settings."""

from pathlib import Path
from typing import Annotated

from typer import Option

from es_smoke.cli.shared import option_group
from es_smoke.settings import Settings

PANEL = "Engine (each is also an ES_SMOKE_* variable)"


def _settings(
    url: Annotated[str | None, Option(help="The cluster's URL.", rich_help_panel=PANEL)] = None,
    index: Annotated[str | None, Option(help="The training index's alias.", rich_help_panel=PANEL)] = None,
    home: Annotated[Path | None, Option(help="The built-in engine's folder.", rich_help_panel=PANEL)] = None,
) -> Settings:
    return Settings(**{name: value for name, value in locals().items() if value is not None})


with_settings = option_group("settings", _settings)
