"""The list that es-smoke makes from simulated notes, against the lives themselves."""

from random import Random

from benchmarks.simulation.charts import chart
from benchmarks.simulation.lives import DAY, draw_life
from es_smoke import Classifier, Note, Person, summarise

TRUTH = {"yes": True, "no": False, "met": True, "not met": False}


def simulate(seed: int, patients: int, classifier: Classifier) -> dict[str, list[bool]]:
    """For each figure, whether it holds of each patient who counts towards it."""
    notes, people, truths = [], {}, {}
    for number in range(patients):
        rng, name = Random(f"{seed}/{number}"), str(number)
        life = draw_life(rng)
        written, truths[name] = chart(rng, life)
        notes += [Note(text, f"{name}-{at}", name, day) for at, (day, text) in enumerate(written)]
        people[name] = Person(name, life.birth)
    pairs = [(row, truths[row.patient_id]) for row in summarise(classifier.classify(notes), DAY, people=people)]
    definite = [(row, TRUTH[row.eligible] == true["eligible"]) for row, true in pairs if row.eligible in TRUTH]
    screened = [(row.lung_screening, true) for row, true in pairs if row.lung_screening in TRUTH]
    return {
        "definite": [row.eligible in TRUTH for row, _ in pairs],
        "right": [is_right for _, is_right in definite],
        "unflagged": [not row.review for row, _ in definite],
        "right if unflagged": [is_right for row, is_right in definite if not row.review],
        "lung_screening right": [TRUTH[answer] == true["smoking_criteria_met"] for answer, true in screened],
        "eligible found": [row.eligible == "yes" for row, true in pairs if true["eligible"] and true["facts_in_notes"]],
    }
