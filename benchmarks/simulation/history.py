"""One freshly written smoking history, and the true facts in it as they were written."""

from math import inf
from random import Random

from benchmarks.simulation.lives import Life, to_date, to_time
from benchmarks.simulation.wordings import CIGARETTES, OVER, PACKS, RATE_WORDS, UNDER, WORDINGS

WRONG_STATUS, MISTYPED = 0.03, 0.04  # chances at each opportunity


def rounded(rng: Random, value: float) -> int:
    """People give a whole number, and often a multiple of five."""
    return 5 * round(value / 5) if value >= 8 and rng.random() < 0.5 else max(1, round(value))


class History:
    """`detail` is the chance that each further fact is given. In `facts`, bounds are (low, high)."""

    def __init__(self, rng: Random, life: Life, time: float, detail: float) -> None:
        self._rng, self._life, self._time, self._past = rng, life, time, life.until(time)
        self._is_form, self._lines = rng.random() < 0.4, []
        self.facts: dict = {"time": time}
        self._write(life.status(time), detail)
        self.text = ("\n" if self._is_form else " ").join(self._lines)

    def _write(self, status: str, detail: float) -> None:
        rng, past = self._rng, self._past
        if status == "former" and rng.random() < WRONG_STATUS:
            self._say(rng.choice(["never", "denies"]))
            return
        if status == "never" and rng.random() < 0.25:
            self._say("denies")
            return
        self._say(status)
        self.facts["status"] = status
        if past and rng.random() < detail:
            self._write_amount(status)
        relapsed_lately = len(past) > 1 and self._time - 3 < past[-1][0] != past[-2][1]
        if status == "current" and relapsed_lately and rng.random() < detail:
            self._say("relapse", to_date(past[-1][0]).year)
        if status == "former" and rng.random() < detail:
            self._write_stop()

    def _write_amount(self, status: str) -> None:
        rng, life, past, facts = self._rng, self._life, self._past, self.facts
        pack_years = life.pack_years(self._time)
        smoked = sum(end - start for start, end, _ in past)
        years, total, ten = rounded(rng, smoked), rounded(rng, pack_years), int(pack_years // 10 * 10)
        kind = rng.choices(["total", "bound", "both", "rate", "years", "start"], [22, 10, 22, 26, 10, 10])[0]
        if kind == "total":
            self._say_figure("pack-years", total, {"pack_years": (total, total)})
        elif kind == "bound":
            options = [(rng.choice(OVER).format(ten), (ten, inf)), (f"{ten}-{ten + 10}", (ten, ten + 10))] * (ten > 0)
            options += [(rng.choice(UNDER).format(20), (0, 19.99))] * (pack_years < 20)
            words, facts["pack_years"] = rng.choice(options)
            self._say("pack-years", words)
        elif kind == "both":
            usual = max(1, round(pack_years * 20 / smoked))
            usual = 5 * round(usual / 5) or usual
            self._say("rate and years", self._rate(usual), years)
            facts["pack_years"] = (usual * years / 20,) * 2
        elif kind == "rate":
            facts["rate"] = past[-1][2]
            self._say("rate" if status == "current" else "old rate", self._rate(facts["rate"]))
        elif kind == "years":
            self._say_figure("years", years, {"years": years})
        else:
            age = life.age(to_date(past[0][0]))
            self._say("start age", age)
            facts["start"] = to_time(life.birth) + age + 0.5

    def _write_stop(self) -> None:
        rng, time, past, facts = self._rng, self._time, self._past, self.facts
        end, style = past[-1][1], rng.random()
        day, ago = to_date(end), rounded(rng, time - end)
        if style < (0.5 if self._is_form else 0.05):
            self._say("quit date", rng.choice([f"{day:%m/%d/%Y}", f"{day.month}/{day.day}/{day.year}", str(day)]))
            facts["quit"] = (end, end)
        elif time - end < 1:
            months = max(1, round((time - end) * 12))
            self._say("quit ago", f"{months} month{'s' * (months > 1)}")
            facts["quit"] = (time - (months + 1) / 12, time - (months - 1) / 12)
        elif style < 0.6:
            self._say("quit year", day.year)
            facts["quit"] = (day.year, min(time, day.year + 1))
        elif time - end > 15 and rng.random() < 0.4:
            self._say("quit ago", "more than 15 years")
            facts["quit"] = (-inf, time - 15)
        else:
            self._say("quit ago", f"{rng.choice(['', 'about '])}{ago} year{'s' * (ago > 1)}")
            facts["quit"] = (time - ago - 1, time - ago + 1)

    def _say(self, kind: str, *values: object) -> None:
        self._lines.append(self._rng.choice(WORDINGS[kind][self._is_form]).format(*values))

    def _say_figure(self, kind: str, figure: int, fact: dict) -> None:
        if self._rng.random() < MISTYPED:
            figure, fact = self._rng.choice([figure * 10, figure // 10 or figure * 11]), {}
        self._say(kind, figure)
        self.facts.update(fact)

    def _rate(self, cigarettes: int) -> str:
        words = [wording.format(cigarettes) for wording in CIGARETTES] + RATE_WORDS.get(cigarettes, [])
        words += [wording.format(cigarettes / 20) for wording in PACKS if cigarettes >= 10]
        return f"{cigarettes / 20:.2f}" if self._is_form else self._rng.choice(words)
