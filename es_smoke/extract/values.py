"""The values of the quantities that the rules find."""

import datetime
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from es_smoke.extract.lexicon import DAYS, MONTHS, NUMBERS, PHRASES
from es_smoke.extract.tokens import SHAPES
from es_smoke.records import DAYS_A_YEAR

Words = tuple[str, ...]

CIGARETTES_A_PACK = 20
UK_DAYS = {"7": 1, "52": 7, "12": DAYS_A_YEAR / 12}  # 3/7 is three days, 3/52 three weeks and 3/12 three months

_NUMERAL = re.compile(r"(\d*\.?\d+)(?: ?/ ?([2-4]))?")
_RANGE_WORDS = {"to", "-", "–", "or"}
_VAGUE_COUNTS = set(PHRASES["FEW"])
_PACKS = {*PHRASES["PACK"], *PHRASES["PPD"]}
_NOT_CIGARETTES = {*PHRASES["WEIGHT"], *PHRASES["CIGAR"]} - {"sticks"}


class Elapsed(NamedTuple):
    years: float
    exact: bool  # whether it may be reported, or only compared with a year


def _value(word: str) -> float | None:
    if numeral := _NUMERAL.fullmatch(word):
        return float(numeral[1]) / int(numeral[2] or 1)
    return NUMBERS.get(word)


@lru_cache(maxsize=4096)
def number(words: Words) -> float | None:
    """The number in these words: "one and a half", "2-1/2", "fifty five". A range counts as its midpoint."""
    ends: list[float] = []
    for before, word in pairwise(("", *words)):
        if (value := _value(word)) is None:
            continue
        is_fraction_of_last = bool(ends) and value < 1 <= ends[-1]
        if not ends or (before in _RANGE_WORDS and not is_fraction_of_last):
            ends.append(value)
        elif word == "hundred" or (before == "one" and word.isalpha() and value < 1):
            ends[-1] *= value
        else:
            ends[-1] += value
    starts_with_one = words[:1] in (("a",), ("an",))
    if not ends:
        return 1 if starts_with_one or "a" in words else None
    if starts_with_one and "and" in words:  # "a pack and a half"
        return 1 + ends[-1]
    return (ends[0] + ends[-1]) / 2


@lru_cache(maxsize=4096)
def packs_a_day(words: Words) -> float | None:
    if not _NOT_CIGARETTES.isdisjoint(words) or not _VAGUE_COUNTS.isdisjoint(words):
        return None
    per = next((at for at, word in enumerate(words) if word in PHRASES["PER"] and ":" not in words), len(words))
    count = number(words[:per])
    days = next((DAYS[word] for word in words if word in DAYS), 1) * (number(words[per:]) or 1)
    if count is None:
        return None
    return count / days / (CIGARETTES_A_PACK if _PACKS.isdisjoint(words) else 1)


@lru_cache(maxsize=4096)
def length(words: Words) -> Elapsed:
    """How long "six months", "3/52" or "many years" is."""
    count, _, unit = words[0].partition("/")
    if unit in UK_DAYS:
        return Elapsed(int(count) * UK_DAYS[unit] / DAYS_A_YEAR, exact=True)
    if sum(word in DAYS for word in words) > 1 and "and" in words:
        both = length(words[: words.index("and")]), length(words[words.index("and") + 1 :])
        return Elapsed(both[0].years + both[1].years, both[0].exact)
    days = next((DAYS[word] for word in words if word in DAYS), 0)
    amount = number(words) if _VAGUE_COUNTS.isdisjoint(words) else None
    years = (amount or (0 if amount == 0 else 2)) * days / DAYS_A_YEAR
    if words[0] in PHRASES["LESS_THAN"]:
        return Elapsed(years * 0.99, exact=False)
    return Elapsed(years, exact=amount is not None and days > 0)


def period(words: Words) -> float | None:
    """The years from one age or calendar year to another."""
    numbers = [value for value in map(_value, words) if value is not None]
    return numbers[1] - numbers[0] if len(numbers) == 2 and 0 < numbers[1] - numbers[0] < 90 else None


def calendar_day(words: Sequence[str], today: datetime.date) -> datetime.date | None:
    """The day that a date names: the middle of the month or year, where it gives only those."""
    numbers = re.findall(r"\d+", " ".join(words))
    month = next((MONTHS[word] for word in words if word in MONTHS), None)
    has_year = numbers and (month is None or len(numbers[-1]) == 4 or len(numbers) == 2 or words[-1][0] == "'")
    if has_year:
        year = int(numbers.pop(0 if len(numbers[0]) == 4 else -1))
        if year < 100:
            year += 2000 if year <= today.year % 100 + 1 else 1900
    else:
        year = today.year - ((month or 0) > today.month)
    rest = list(map(int, numbers))
    if month is None and rest:
        month = rest.pop(0 if rest[0] <= 12 else -1)
    try:
        day = datetime.date(year, month or 7, rest[0] if rest else 15 if month else 1)
    except ValueError:
        return None
    # The middle of this month or year may still lie ahead.
    return min(day, today) if not rest and (year, month or 1) <= (today.year, today.month) else day


def is_date(words: Words) -> bool:
    return any(word in MONTHS or SHAPES["CALENDAR"].fullmatch(word) for word in words)
