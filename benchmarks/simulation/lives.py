"""Simulated smoking lives, whose truth is known for any day. Times are in years: 2020.5 is mid-2020."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

DAY = date(2027, 1, 2)
RATES = {3: 4, 5: 9, 10: 26, 15: 12, 20: 33, 30: 9, 40: 7}  # cigarettes a day: weight


def to_time(day: date) -> float:
    return 2000 + (day - date(2000, 1, 1)).days / 365.25


def to_date(time: float) -> date:
    return date(2000, 1, 1) + timedelta(days=round((time - 2000) * 365.25))


NOW = to_time(DAY)


@dataclass
class Life:
    birth: date
    spells: list[tuple[float, float, int]]  # start, end and cigarettes a day, in order

    def until(self, time: float) -> list[tuple[float, float, int]]:
        return [(start, min(end, time), rate) for start, end, rate in self.spells if start < time]

    def status(self, time: float) -> str:
        past = self.until(time)
        return "never" if not past else "current" if past[-1][1] == time else "former"

    def pack_years(self, time: float) -> float:
        return sum((end - start) * rate / 20 for start, end, rate in self.until(time))

    def age(self, day: date) -> int:
        return day.year - self.birth.year - ((day.month, day.day) < (self.birth.month, self.birth.day))

    def truth(self, day: date) -> dict:
        """USPSTF 2021: aged 50 to 80, with 20 pack-years, and smoking or stopped under 15 years ago."""
        time, age = to_time(day), self.age(day)
        status, pack_years = self.status(time), self.pack_years(time)
        since = time - self.until(time)[-1][1] if status == "former" else None
        met = pack_years >= 20 and (since is None or since < 15)
        return {
            "age": age,
            "status": status,
            "pack_years": pack_years,
            "years_since_quit": since,
            "smoking_criteria_met": met,
            "eligible": met and 50 <= age <= 80,
        }


def draw_spells(rng: Random, born: float) -> list[tuple[float, float, int]]:
    spells, time, rate = [], born + rng.triangular(12, 30, 16), 0
    while time <= NOW:
        if not rate or rng.random() < 0.5:
            rate = rng.choices(list(RATES), list(RATES.values()))[0]
        end = time + 0.5 + rng.expovariate(1 / 15)
        spells.append((time, end, rate))
        fate = rng.choices(["quits", "relapses", "goes on"], [30, 30, 40])[0]
        if fate == "quits":
            break
        time = end + (0.2 + rng.expovariate(1 / 3) if fate == "relapses" else 0)
    return spells


def draw_life(rng: Random) -> Life:
    """A quarter never smoke. Three smokers in ten are redrawn until they lie near a threshold."""
    birth = to_date(NOW - rng.triangular(40.01, 90.99, 62))
    if rng.random() < 0.25:
        return Life(birth, [])
    near = rng.random() < 0.3
    while True:
        life = Life(birth, draw_spells(rng, to_time(birth)))
        pack_years, since = life.pack_years(NOW), NOW - life.until(NOW)[-1][1]
        if not near or (15 <= pack_years <= 25 and since < 18) or (pack_years >= 20 and 12 <= since <= 18):
            return life
