"""A user's program on the Python API, to be timed as a command: api.py CORPUS.jsonl"""

import datetime
import json
import sys
from collections import Counter

from es_smoke import Classifier, Note


def as_note(line: bytes) -> Note:
    row = json.loads(line)
    return Note(row["text"], row["id"], date=datetime.date.fromisoformat(row["date"]) if row.get("date") else None)


if __name__ == "__main__":
    with open(sys.argv[1], "rb", buffering=1 << 20) as file, Classifier(workers=None) as classifier:
        print(Counter(result.label for result in classifier.classify(map(as_note, file))))
