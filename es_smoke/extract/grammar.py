"""The notation that rules are written in: regular expressions over tags.

    Rule("never", "NEVER [HAS BEEN A]* SMOKER", "He has never been a smoker")

replaces the cues that it matches with one cue tagged `never`. `left` and `right` must match too, but stay as they are.
UPPER_CASE names are the lexicon's tags, or groups of tags. lower_case names are findings, which earlier rules made.
`[A B]` is one of these, `[^A B]` none of them, ANY any cue, and START and END are the ends of the statement.
"""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from es_smoke.extract.lexicon import TAGS
from es_smoke.extract.shortlist import Shortlist

NOTHING = ""

GROUPS = {
    "VERB": "SMOKE SMOKES SMOKED SMOKING",
    "PRODUCT": "TOBACCO CIGARETTE CIGAR NICOTINE",
    "MENTION": "VERB PRODUCT SMOKER",
    "AMOUNT": "rate pack_years",
    "TOPIC": "MENTION AMOUNT AID SMOKE_FREE SMOKERS",
    "OTHER_HABIT": "HABIT DRUG SMOKELESS",
    "NEGATION": "NO NOT NON NONE WITHOUT DENIES NEVER",
    "HE": "MAN WOMAN ME",
    "RELATIVE": "OTHER_PERSON HER_KINSMAN HIS_KINSWOMAN",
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


class Grammar:
    """Rules, applied once each and in order."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = list(rules)
        self.tags = dict(TAGS)
        for rule in self.rules:
            self.tags.setdefault(rule.into, chr(len(self.tags)) if rule.into else "")
        self.names = {tag: name for name, tag in self.tags.items()}
        self._members = cache(self._escaped_members)
        patterns = list(map(self.pattern, self.rules))
        self._shortlist = Shortlist(patterns)
        self._searches = [re.compile(pattern, re.DOTALL).search for pattern in patterns]

    def pattern(self, rule: Rule) -> str:
        return f"(?:{self._regex(rule.left)})(?P<match>{self._regex(rule.match)})(?={self._regex(rule.right)})"

    def compile(self, notation: str) -> re.Pattern[str]:
        return re.compile(self._regex(notation), re.DOTALL)

    def apply(self, tags: str, fired: list[Rule] | None = None) -> tuple[str, list[int], list[int]]:
        """The tags after the rules, and where each starts and ends among the tags before them."""
        starts, ends = list(range(len(tags))), list(range(1, len(tags) + 1))
        searches, number = self._searches, -1
        remaining = self._shortlist.rules_for(tags)
        while remaining:
            step = (remaining & -remaining).bit_length()
            number += step
            remaining >>= step
            if found := searches[number](tags):
                into = self.tags[self.rules[number].into]
                matches = []
                while found:
                    matches.append(found.span("match"))
                    found = searches[number](tags, found.end())
                for start, end in reversed(matches):
                    tags = tags[:start] + into + tags[end:]
                    del starts[start + len(into) : end], ends[start : end - len(into)]
                remaining = self._shortlist.rules_for(tags) >> number + 1
                if fired is not None:
                    fired.append(self.rules[number])
        return tags, starts, ends

    def _regex(self, notation: str) -> str:
        return "".join(_SET_OR_NAME.sub(self._translate, notation).split())

    def _translate(self, found: re.Match[str]) -> str:
        return _SPECIAL.get(found[0]) or f"[{found[1] or ''}{self._members(found[2] or found[0])}]"

    def _escaped_members(self, names: str) -> str:
        return "".join(
            self._members(GROUPS[name]) if name in GROUPS else rf"\x{ord(self.tags[name]):02x}"
            for name in names.split()
        )
