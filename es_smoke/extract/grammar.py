"""The notation that rules are written in: regular expressions over tags.

    Rule("never", "NEVER [HAS BEEN A]* SMOKER", "He has never been a smoker")

replaces the cues that it matches with one cue tagged `never`. `left` and `right` must match too, but stay as they are.
UPPER_CASE names are the lexicon's tags, or groups of tags. lower_case names are findings, which earlier rules made.
`[A B]` is one of these, `[^A B]` none of them, ANY any cue, and START and END are the ends of the statement.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from es_smoke.extract.lexicon import TAGS

NOTHING = ""

GROUPS = {
    "VERB": "SMOKE SMOKES SMOKED SMOKING",
    "PRODUCT": "TOBACCO CIGARETTE CIGAR NICOTINE",
    "MENTION": "VERB PRODUCT SMOKER",
    "AMOUNT": "rate pack_years",
    "TOPIC": "MENTION AMOUNT AID SMOKE_FREE SMOKERS",
    "OTHER_HABIT": "HABIT DRUG SMOKELESS",
    "NEGATION": "NO NOT NON NONE WITHOUT DENIES NEVER",
    "SUBJECT": "PATIENT HE",
    "AUXILIARY": "IS BEEN WAS HAS HAD DOES DID",
    "JOIN": "COMMA AND OR SLASH",
    "CLAUSE_END": "BUT SEMICOLON BREAK",
    "SEPARATOR": "COLON QUESTION_MARK DASH",
    "BOX": "TICKED UNTICKED",
    "UNIT": "DAY WEEK FORTNIGHT MONTH YEAR DECADE CENTURY",
    "MANNER": "HEAVY OCCASIONAL DAILY",
    "WHEN": "ago date age RECENT LONG_AGO",
    "ENDING": "QUIT STOP QUITTING CESSATION QUIT_DATE",
    "REPLY": "YES NO NONE NEVER DENIES NOT NON FORMER NOW MANNER UNKNOWN BLANK BOX QUIT PLUS MINUS USED_TO NO_LONGER",
}
_SPECIAL = {"START": r"\A", "END": r"\Z", "ANY": "."}
_SET_OR_NAME = re.compile(r"\[(\^?)([^\]]+)\]|[A-Za-z_]+")


class Rule(NamedTuple):
    into: str
    match: str
    example: str  # a test checks that the rule fires on it
    left: str = ""
    right: str = ""


class Cue(NamedTuple):
    name: str
    start: int  # the lexicon cues that it was made from
    end: int


class Grammar:
    """Rules, applied once each and in order."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = list(rules)
        self._tags = {NOTHING: NOTHING, **TAGS}
        for rule in self.rules:
            self._tags.setdefault(rule.into, chr(len(self._tags)))
        self._names = {tag: name for name, tag in self._tags.items()}
        self._steps = [
            (self.compile(f"(?:{rule.left})(?P<0>{rule.match})(?={rule.right})"), self._tags[rule.into])
            for rule in self.rules
        ]

    def compile(self, notation: str) -> re.Pattern[str]:
        pattern = _SET_OR_NAME.sub(self._translate, notation.replace("(?P<0>", "\0"))
        return re.compile(pattern.replace("\0", "(?P<match>"), re.VERBOSE | re.DOTALL)

    def apply(self, tags: str) -> list[Cue]:
        spans = [(at, at + 1) for at in range(len(tags))]
        for pattern, into in self._steps:
            if pattern.search(tags):
                for found in reversed(list(pattern.finditer(tags))):
                    start, end = found.span("match")
                    tags = tags[:start] + into + tags[end:]
                    spans[start:end] = [(spans[start][0], spans[end - 1][1])] if into else []
        return [Cue(self._names[tag], *span) for tag, span in zip(tags, spans, strict=True)]

    def _translate(self, found: re.Match[str]) -> str:
        return _SPECIAL.get(found[0]) or f"[{found[1] or ''}{self._members(found[2] or found[0])}]"

    def _members(self, names: str) -> str:
        return "".join(
            self._members(GROUPS[name]) if name in GROUPS else rf"\x{ord(self._tags[name]):02x}"
            for name in names.split()
        )
