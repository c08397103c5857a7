"""Options that several commands take, declared once."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

Command = Callable[..., None]

K = Annotated[int | None, Option("-k", min=1, max=100, help="Neighbours that vote.", show_default="10")]
Workers = Annotated[int | None, Option(min=1, help="Processes for large inputs.", show_default="one a core")]


def option_group(name: str, build: Callable[..., object]) -> Callable[[Command], Command]:
    """A decorator that gives a command all of `build`'s options, and passes it what they build as `name`."""
    group = inspect.signature(build).parameters

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**options: Any) -> None:
            built = build(**{key: options.pop(key) for key in group})
            command(**options, **{name: built})

        own = [parameter for key, parameter in inspect.signature(command).parameters.items() if key != name]
        parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *group.values())]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
