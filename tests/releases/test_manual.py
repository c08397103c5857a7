"""A program that follows an earlier manual still works."""

import re

import pytest

from tests.manual import run_page
from tests.servers.sample import RELEASES

# Deliberate breaks, each with its upgrade step in CHANGELOG.md: (release, its manual's text, what stands in its place)
BREAKS = [
    # `patients` judges on today, and no longer on the day of each patient's last note.
    ("0.1.0", "patients results.jsonl --format table", "patients results.jsonl --as-of 2024-01-22 --format table"),
    ("0.1.0", "1009     25          20   ", "1009     25          21.76"),
]

PAGES = [
    pytest.param(manual.parent, page, id=f"{manual.parent.name} {page.split()[0]}")
    for manual in sorted(RELEASES.glob("*/manual.md"))
    for page in manual.read_text("utf-8").split("\n## ")[1:]
]


def still_shows(output, line):
    """Some line has the same cells or fields in the same order, though new ones may have come between them."""
    cells = [cell for cell in re.split(r"\s{2,}|,(?=\")", line.strip()) if not cell.endswith("…")]
    pattern = r".*".join(rf"(?<![\w.-]){re.escape(cell)}(?![\w.-])" for cell in cells)
    return bool(re.search(pattern, output))


@pytest.mark.parametrize(("folder", "page"), PAGES)
def test_a_page_still_runs(folder, page, cli):
    for name, old, new in BREAKS:
        if name == folder.name:
            page = page.replace(old, new)
    run_page(page, folder / "examples", cli, still_shows)


@pytest.mark.parametrize(
    ("output", "same"),
    [
        ("7  new  SMOKER  30  new", True),
        ("7  NON-SMOKER  30", False),
        ("7  SMOKER  30.5", False),
        ("7  SMOKER\n30", False),
    ],
)
def test_a_new_column_is_no_break_but_another_value_is(output, same):
    assert still_shows(output, "7  SMOKER  30") == same
