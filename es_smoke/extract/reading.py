"""What the rules make of a statement's tags."""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from es_smoke.extract.findings import ASIDES, BARE, DENIALS, IMPLIED, MODIFIERS, USES
from es_smoke.extract.rules import GRAMMAR
from es_smoke.records import Detail

Quantity = tuple[str, int, int]  # its kind, and where it starts and ends among the statement's words

CACHED_READINGS = 50_000


def _any_of(*names: str) -> frozenset[str]:
    return frozenset(GRAMMAR.tags[name] for name in names)


_ANCHORS = _any_of(*DENIALS, *USES, *BARE)
_MODIFIERS = _any_of(*MODIFIERS)
_QUANTITIES = _any_of("rate", "pack_years", "years_smoked", "duration", "period", "quit_time")
_LOOSE = _any_of(
    "NOT", "NEVER", "DENIES", "NONE", "WITHOUT", "UNTIL", "AGAIN", "RELAPSE", "ABSTINENT", "USED_TO", "ago"
)
_TELLING = _ANCHORS | _MODIFIERS | _LOOSE | _any_of(*ASIDES, "quit_time", "corrected", "hearsay")

_OWN_TOBACCO = GRAMMAR.compile("[MENTION SMOKE_FREE AID]").search
_OTHER_SUBSTANCE = GRAMMAR.compile("[SMOKELESS DRUG]").search
_OPEN_ENDED = GRAMMAR.compile(
    "ANY{0,11} ([MENTION USE STATUS HISTORY SEPARATOR OTHER_HABIT] | UNTICKED [^TICKED]*) END"
).match
_OCCASIONAL = GRAMMAR.compile(
    "OCCASIONAL [A PRODUCT]* MENTION | [MENTION STATUS] [SEPARATOR NOW]* OCCASIONAL (?!OTHER_HABIT)"
).search
_DAILY = GRAMMAR.compile(
    "DAILY MENTION | [MENTION STATUS PACK] [SEPARATOR NOW NUMBER]* (DAILY | [PER A SLASH] DAY) | NUMBER PPD"
).search
_UNANSWERED = {*BARE, "unanswered", "unticked", "history", "uses", "exposure", "other_substance", "unrecognised"}
_SMOKING_NOW = frozenset({"now", "smokes", "relapsed", "smoker", "rate"})


class Reading(Struct, frozen=True, gc=False):
    findings: frozenset[str]
    terms: str
    quantities: tuple[Quantity, ...]
    detail: Detail | None
    authority: int
    loose_ends: bool
    awaits_answer: bool
    may_be_governed: bool  # a heading above it could show that it is not about the patient


@lru_cache(maxsize=CACHED_READINGS)
def read(tags: str) -> Reading:
    final, starts, ends = GRAMMAR.apply(tags)
    telling = _TELLING.intersection(final)
    about_own_tobacco = not _ANCHORS.isdisjoint(telling) or any(
        _OWN_TOBACCO(tags, starts[at], ends[at]) for at, tag in enumerate(final) if tag in _MODIFIERS
    )
    findings, terms, detail, authority, loose_ends = _summary(telling, about_own_tobacco, bool(_OTHER_SUBSTANCE(tags)))
    quantities: tuple[Quantity, ...] = ()
    if about_own_tobacco and not _QUANTITIES.isdisjoint(final):
        quantities = tuple(
            (GRAMMAR.names[tag], starts[at], ends[at]) for at, tag in enumerate(final) if tag in _QUANTITIES
        )
    if detail == "daily":
        detail = "occasional" if _OCCASIONAL(tags) else "daily" if _DAILY(tags) else None
    awaits_answer = tags.endswith(GRAMMAR.tags["QUESTION_MARK"]) or (
        findings <= _UNANSWERED and bool(_OPEN_ENDED(tags))
    )
    may_be_governed = about_own_tobacco and GRAMMAR.tags["PATIENT"] not in tags
    return Reading(findings, terms, quantities, detail, authority, loose_ends, awaits_answer, may_be_governed)


@lru_cache(maxsize=4096)
def _summary(
    telling: frozenset[str], about_own_tobacco: bool, other_substance: bool
) -> tuple[frozenset[str], str, Detail | None, int, bool]:
    names = {GRAMMAR.names[tag] for tag in telling}
    findings = _own_findings(names) if about_own_tobacco else set()
    if not findings:
        findings = {
            next((name for name in ASIDES if name in names), "other_substance" if other_substance else "unrecognised")
        }
    loose_ends = findings.isdisjoint(DENIALS) and not _LOOSE.isdisjoint(telling)
    return (
        frozenset(findings),
        " ".join(sorted(findings)),
        _detail(findings),
        ("corrected" in names) - ("hearsay" in names),
        loose_ends,
    )


def _own_findings(names: set[str]) -> set[str]:
    findings = names & (DENIALS | USES | MODIFIERS)
    if "quit_time" in names:
        findings.add("quit")
    for finding, implied in IMPLIED:
        if finding in findings:
            findings -= implied
    return findings


def _detail(findings: set[str]) -> Literal["daily", "quit", "never"] | None:
    if findings & _SMOKING_NOW and not ("quit" in findings and "now" not in findings):
        return "daily"
    if findings & {"quit", "former", "not_now"}:
        return "quit"
    return "never" if "never" in findings else None
