"""The flags that override settings. Secrets have none, since a command line is visible to every user of a machine."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from es_smoke.cli.shared_options import option_group
from es_smoke.settings import Settings


def _option(description: str, *names: str) -> Any:
    return Option(*names, help=description, rich_help_panel="Engine (each is also an ES_SMOKE_* variable)")


def _settings(
    url: Annotated[str | None, _option("The cluster's URL, or several with commas between.")] = None,
    cloud_id: Annotated[str | None, _option("An Elastic Cloud id, in place of a URL.")] = None,
    username: Annotated[str | None, _option("The user whose password is in ES_SMOKE_PASSWORD.")] = None,
    ca_certs: Annotated[Path | None, _option("A private certificate authority, as PEM.")] = None,
    client_cert: Annotated[Path | None, _option("A client certificate, as PEM.")] = None,
    client_key: Annotated[Path | None, _option("Its private key, as PEM.")] = None,
    allow_http: Annotated[bool | None, _option("Allow plain HTTP beyond this machine.", "--allow-http")] = None,
    index: Annotated[str | None, _option("The training index's alias.")] = None,
    home: Annotated[Path | None, _option("The built-in engine's folder.")] = None,
) -> Settings:
    given = {name: value for name, value in locals().items() if value is not None}
    if given.keys() & {"url", "cloud_id"}:  # a flag beats the environment, whichever way that names its cluster
        given = {"url": None, "cloud_id": None} | given
    return Settings(**given)


with_settings = option_group("settings", _settings)
