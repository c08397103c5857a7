"""Text for a person to read, on standard output."""

import sys
from collections.abc import Iterable, Sequence

import typer


def show(lines: Iterable[str]) -> None:
    """Styles are dropped unless this is a terminal. Pass users' text through `printable` first."""
    encoding = sys.stdout.encoding
    typer.echo("\n".join(lines).encode(encoding, "replace").decode(encoding))


def bold(text: str) -> str:
    return typer.style(text, bold=True)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table with names down its left side, and figures set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip() for name, *cells in rows]
