import subprocess
import sys

AS_ON_WINDOWS = """
import os, types, typer.core
from es_smoke.cli import main

typer.core.os = types.SimpleNamespace(**vars(os) | {"name": "nt"})
main()
"""


def test_on_windows_a_star_is_not_expanded_into_file_names(save):
    save("smokes.txt", "")
    command = [sys.executable, "-c", AS_ON_WINDOWS, "classify", "--text", "smokes*"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert '"text":"smokes*"' in done.stdout, done.stderr
