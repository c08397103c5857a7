"""Whether a patient's notes hold the facts: a plain reading of what was truly written, with no slip or copy."""

from math import inf

from benchmarks.simulation.lives import NOW


def meets_criteria(written: list[dict]) -> bool | None:
    """Whether the true written facts, alone, meet the smoking criteria on DAY; None if they leave it open."""
    written = [facts for facts in written if "status" in facts]
    if not written:
        return None
    if written[-1]["status"] == "never":
        return False
    smoking = max((f["time"] for f in written if f["status"] == "current"), default=-inf)
    quits = [f["quit"] for f in written if "quit" in f and f["time"] > smoking]
    earliest = max([smoking] + [low for low, _ in quits])  # bounds on the time of the last cigarette
    latest = min(
        [high for _, high in quits]
        + [f["time"] for f in written if f["status"] == "former" and f["time"] > smoking]
        + [NOW]
    )
    latest = max(latest, earliest)
    rate = next((f["rate"] / 20 for f in reversed(written) if "rate" in f), None)
    totals = [(f["time"], *f["pack_years"]) for f in written if "pack_years" in f]
    if rate and not totals:
        totals = [(f["time"], *(rate * f["years"],) * 2) for f in written if "years" in f]
        totals = totals or [
            (latest, rate * (earliest - f["start"]), rate * (latest - f["start"])) for f in written if "start" in f
        ]
    low, high = 0, inf
    if totals:
        time, low, high = totals[-1]
        low += (rate or 0) * max(0, earliest - time)
        high += (rate or 2) * max(0, latest - time)
    if high < 20 or NOW - latest >= 15:
        return False
    return True if low >= 20 and NOW - earliest < 15 else None
