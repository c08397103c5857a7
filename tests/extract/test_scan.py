import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from es_smoke.extract.scan import Scanner

START_TOGETHER = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from es_smoke import Classifier

def labels(_):
    together.wait()
    with Classifier() as classifier:
        return ",".join(result.label for result in classifier.classify(["Smokes daily.", "Never smoked.", "Gout."]))

sys.setswitchinterval(1e-4)
together = threading.Barrier(4)
print(*ThreadPoolExecutor(4).map(labels, range(4)), sep="\\n")
"""


def test_threads_can_share_a_scanner():
    mentions = Scanner(["smok"], alarms=["~"]).mentions
    counts = range(2000, 2040)
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(mentions, ["Smokes. " * count for count in counts]))
    assert found == [list(range(3, 8 * count, 8)) for count in counts]


def test_classifiers_can_start_together_in_threads():
    """In a new process, where nothing that they share has been made yet."""
    done = subprocess.run([sys.executable, "-c", START_TOGETHER], capture_output=True, text=True, timeout=300)
    assert done.stdout.splitlines() == ["CURRENT SMOKER,NON-SMOKER,UNKNOWN"] * 4, done.stderr
