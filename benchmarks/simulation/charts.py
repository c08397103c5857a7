"""A life → the notes of its visits, with gaps and pasting."""

from datetime import date
from random import Random

from benchmarks.simulation.history import History
from benchmarks.simulation.lives import DAY, NOW, Life, to_date
from benchmarks.simulation.reader import meets_criteria
from benchmarks.simulation.wordings import GENERIC, HEADINGS, RELATIVES, SOCIAL, VISITS

SILENT, PASTE = 0.25, 0.6  # chances at each visit


def chart(rng: Random, life: Life) -> tuple[list[tuple[date, str]], dict]:
    """One patient's (date, text) notes, and the truth."""
    last = NOW - 0.01 - (rng.uniform(2, 9) if rng.random() < 0.2 else rng.uniform(0, 1.5))
    first = rng.uniform(NOW - 15, last)
    times = sorted([last] + [rng.uniform(first, last) for _ in range(rng.randint(0, 14))])
    detail, pastes, sex = rng.uniform(0.3, 1), rng.random() < 0.5, rng.choice(["man", "woman"])
    heading, social = rng.choice(HEADINGS), rng.choice(SOCIAL)
    notes, written, block = [], [], ""
    for time in times:
        day, (reason, plan) = to_date(time), rng.choice(VISITS)
        parts = [f"HPI: {life.age(day)}-year-old {sex} seen for {reason}"]
        if rng.random() >= SILENT:
            if not (block and pastes and rng.random() < PASTE):
                fresh = History(rng, life, time, detail)
                block = fresh.text
                written.append(fresh.facts)
            if block.endswith(".") and rng.random() < 0.3:
                parts[0] += " " + block
            else:
                parts.append(f"{heading}{block} {social}" if block.endswith(".") else f"Social History\n{block}")
        parts += [rng.choice(RELATIVES)] * (rng.random() < 0.1) + [f"Assessment/Plan: {plan}"]
        parts += ["Instructions: " + rng.choice(GENERIC)] * (rng.random() < 0.1)
        notes.append((day, "\n\n".join(parts)))
    truth = life.truth(DAY)
    return notes, truth | {"facts_in_notes": meets_criteria(written) == truth["smoking_criteria_met"]}
