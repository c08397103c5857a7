"""Settings: an argument beats ES_SMOKE_* in the environment, which beats a .env file."""

import ipaddress
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self, get_type_hints
from urllib.parse import SplitResult, unquote, urlsplit

import msgspec
from msgspec import Meta
from platformdirs import user_data_path

from es_smoke.errors import UsageError

PREFIX = "ES_SMOKE_"
INDEX_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,199}")  # safe both as an index's name and as a folder's
INDEX_NAME_RULE = "use up to 200 lower-case letters, digits, dots, hyphens and underscores, from a letter or digit"
SECRETS = ("api_key", "password")
PEM_FILES = ("ca_certs", "client_cert", "client_key")

_TRUTHS = dict.fromkeys(("yes", "y", "on", "t"), True) | dict.fromkeys(("no", "n", "off", "f"), False)


class Secret:
    """Text that stays out of anything printed."""

    def __init__(self, text: str) -> None:
        self._text = text

    def get_secret_value(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return "**********"


class Settings:
    """Where the training index lives, and how to reach it. A wrong value raises UsageError."""

    url: str | None = None  # several are separated by commas
    cloud_id: str | None = None
    api_key: Secret | None = None
    username: str | None = None
    password: Secret | None = None
    ca_certs: Path | None = None
    client_cert: Path | None = None
    client_key: Path | None = None
    allow_http: bool = False
    index: str = "es-smoke"
    home: Path
    timeout: Annotated[float, Meta(gt=0, le=1e9)] = 60
    retries: Annotated[int, Meta(ge=0, le=100)] = 8
    max_requests: Annotated[int, Meta(ge=1, le=64)] = 4
    replicas: Annotated[int, Meta(ge=0)] = 2
    keep_hours: Annotated[float, Meta(ge=0)] = 24

    def __init__(self, **values: Any) -> None:
        self.home = user_data_path("es-smoke")
        environment = {name: value for name, value in _named(os.environ).items() if name in TYPES}
        for name, value in (_from_file() | environment | values).items():
            try:
                setattr(self, name, _checked(name, value))
            except (ValueError, TypeError, msgspec.ValidationError) as error:
                raise UsageError(f"{PREFIX}{name.upper()}: {error}.") from None
        self._take_urls_apart()
        self._check_combination()

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{name}={getattr(self, name)!r}' for name in TYPES)})"

    @property
    def uses_cluster(self) -> bool:
        return bool(self.url or self.cloud_id)

    @property
    def urls(self) -> list[str]:
        return self.url.split(",") if self.url else []

    def without_secrets(self) -> dict[str, Any]:
        """For another process. Of each secret, it says only whether there is one."""
        return {name: bool(getattr(self, name)) if name in SECRETS else getattr(self, name) for name in TYPES}

    @classmethod
    def with_own_secrets(cls, public: dict[str, Any]) -> Self:
        """Another process's settings, with this one's secrets and any certificates that it names."""
        own = cls()
        values = public | {name: getattr(own, name) or public[name] for name in PEM_FILES}
        for name in SECRETS:
            values[name] = getattr(own, name) if public[name] else None
            if public[name] and not values[name]:
                raise UsageError(f"A pickled Classifier holds no secret. Set ES_SMOKE_{name.upper()} where it is used.")
        return cls(**values)

    def _take_urls_apart(self) -> None:
        """Moves any password out of the URLs, so that they are safe to print."""
        if not self.url:
            return
        nodes = [_parse_url(url) for url in re.split(r"(?i)\s*[,\s]\s*(?=https?://)", self.url.strip())]
        for node in nodes:
            if node.scheme == "http" and not self.allow_http and not is_loopback(str(node.hostname)):
                raise UsageError(
                    f"Plain HTTP would send patient data to {node.hostname} unencrypted. "
                    "Use https://, or accept that with --allow-http (ES_SMOKE_ALLOW_HTTP=true)."
                )
            if node.username:
                self.username = unquote(node.username)
            if node.password:
                self.password = Secret(unquote(node.password))
        self.url = ",".join(f"{n.scheme}://{n.netloc.rpartition('@')[2]}{n.path.rstrip('/')}" for n in nodes)

    def _check_combination(self) -> None:
        if self.url and self.cloud_id:
            raise UsageError("Set ES_SMOKE_URL or ES_SMOKE_CLOUD_ID, not both.")
        if self.api_key and self.username:
            raise UsageError("Set ES_SMOKE_API_KEY or ES_SMOKE_USERNAME, not both.")
        if bool(self.username) != bool(self.password):
            raise UsageError("Set ES_SMOKE_USERNAME and ES_SMOKE_PASSWORD together.")
        if self.client_key and not self.client_cert:
            raise UsageError("ES_SMOKE_CLIENT_KEY needs its certificate. Set ES_SMOKE_CLIENT_CERT too.")


TYPES = get_type_hints(Settings, include_extras=True)


def _named(variables: Mapping[str, str | None]) -> dict[str, str]:
    """Those that are ours and are not empty, by the name of their setting."""
    ours = (name for name in variables if name.upper().startswith(PREFIX))
    return {name[len(PREFIX) :].lower(): value for name in ours if (value := variables[name])}


def _from_file() -> dict[str, str]:
    if not (path := Path(".env")).exists():
        return {}
    from dotenv import dotenv_values

    try:
        return _named(dotenv_values(path, encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(
            f"{path.absolute()} is not in UTF-8. Save it as UTF-8; Windows PowerShell's > writes UTF-16."
        ) from None


def _checked(name: str, value: Any) -> object:
    """The value, in its setting's type. No message quotes it."""
    if name not in TYPES:
        raise ValueError("there is no such setting")
    if name in SECRETS:
        text = msgspec.convert(value.get_secret_value() if hasattr(value, "get_secret_value") else value or "", str)
        if name == "api_key" and not re.fullmatch(r"[!-~]*", text := text.strip()):
            raise ValueError("give the key's `encoded` value, or id:key, with no spaces")
        return Secret(text) if text else None
    if name == "home":
        return Path(value).expanduser()
    if name in PEM_FILES:
        if value and not Path(value).expanduser().is_file():
            raise ValueError("there is no such file")
        return Path(value).expanduser() if value else None
    if isinstance(value, str) and TYPES[name] not in (str, str | None):
        spelled = _TRUTHS.get(value.lower(), value) if name == "allow_http" else value.strip()
        return msgspec.convert(spelled, TYPES[name], strict=False)
    value = msgspec.convert(value, TYPES[name])
    if name == "index" and not INDEX_NAME.fullmatch(value):
        raise ValueError(INDEX_NAME_RULE)
    return value


def _parse_url(url: str) -> SplitResult:
    try:
        node = urlsplit(url)
        stray = node.query or node.fragment or re.search(r"[@,\s]", f"{node.hostname}{node.path}")
        if node.scheme in ("http", "https") and node.hostname and node.port != 0 and not stray:
            return node
    except ValueError:
        pass
    raise UsageError(
        "ES_SMOKE_URL: write each node as https://host:9200, with commas between them, "
        "and put a password in ES_SMOKE_PASSWORD."
    )


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
