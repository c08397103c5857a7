"""The docs' examples run, and the docs cover every command, option and setting."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main

from es_smoke import Settings
from es_smoke.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "(?:console|python)")], ids=lambda page: page.name)
def test_a_pages_examples_run_in_order(page, cli):
    shutil.copytree(ROOT / "examples", "examples")
    for example in "".join(blocks(page, "console")).split("$ ")[1:]:
        command, *expected = example.splitlines()
        done = cli(*shlex.split(command)[1:])
        shown = squeezed(done.stdout + done.stderr)
        assert [line for line in expected if squeezed(line).rstrip("…") not in shown] == [], command
    for program in blocks(page, "python"):
        exec(program, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_option_and_setting_is_documented():
    commands = typer.main.get_command(app).commands
    assert [name for name in commands if f"es-smoke {name}" not in MANUAL] == []
    options = [p.opts + p.secondary_opts for c in commands.values() for p in c.params if p.opts[0].startswith("-")]
    assert [names for names in options if not any(name in MANUAL for name in names)] == []
    assert [name for name in Settings.model_fields if f"ES_SMOKE_{name.upper()}" not in MANUAL] == []
