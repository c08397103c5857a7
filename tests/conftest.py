import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from es_smoke import Classifier, training
from es_smoke.search.builtin import BuiltinEngine

EXAMPLES = Path(__file__).parents[1] / "examples"

pytest_plugins = ["tests.servers.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path, tmp_path_factory):
    """Keeps each test away from the developer's cluster, .env file and built-in data."""
    for name in [name for name in os.environ if name.startswith("ES_SMOKE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ES_SMOKE_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli():
    """Runs the real command, and checks its exit status unless `status` is None."""

    def run(*arguments, stdin="", status=0):
        command = [sys.executable, "-m", "es_smoke", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=300)
        assert status is None or done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def save():
    def save(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def trained(cli):
    """The command, with a small index of the example notes."""
    cli("index", "--method", "paper", "--no-starter", EXAMPLES / "train")
    return cli


@pytest.fixture(scope="session")
def classifier():
    return Classifier(engine=BuiltinEngine(training.starter_version()))


@pytest.fixture(scope="session")
def paper_classifier():
    return Classifier(engine=BuiltinEngine(training.train([], "paper").version))
