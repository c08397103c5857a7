"""What the rules make of a statement's tags."""

from functools import lru_cache
from typing import NamedTuple

from es_smoke.extract.grammar import Cue
from es_smoke.extract.rules import GRAMMAR
from es_smoke.records import Detail

DENIAL = frozenset({"never", "denied", "not_now"})
USE = frozenset(
    {
        "smokes",
        "smoker",
        "smoked",
        "smoked_for",
        "has_smoked",
        "uses",
        "dependence",
        "aid",
        "rate",
        "pack_years",
        "years_smoked",
    }
)
# These count only beside a mention of the patient's own tobacco.
MODIFIERS = frozenset({"now", "former", "history", "quit", "relapsed", "yet_to_quit", "cutting_down", "unclear_if_now"})
BARE = frozenset({"listed", "heading", "mentioned"})
# Where nothing above is said, the first of these describes the statement.
ASIDES = ("unanswered", "unticked", "exposure", "other_person", "for_anyone", "listed", "heading", "other_sense", "mentioned")  # fmt: skip

# The first finding already implies the others, which would only make like statements look unlike.
_AMOUNT_OR_PAST = (USE - {"smokes", "aid"}) | {"history"}
IMPLIED = (
    ("relapsed", USE | {"history", "former", "quit", "now", "cutting_down"}),
    ("quit", _AMOUNT_OR_PAST | {"former", "denied", "not_now", "cutting_down", "aid"}),
    ("unclear_if_now", USE | {"history"}),
    ("now", USE | {"history", "cutting_down"}),
    ("smokes", _AMOUNT_OR_PAST | {"cutting_down", "aid"}),
    ("former", _AMOUNT_OR_PAST | {"not_now"}),
    ("yet_to_quit", _AMOUNT_OR_PAST | {"cutting_down", "aid"}),
    ("cutting_down", _AMOUNT_OR_PAST),
    ("never", {"denied", "not_now", "uses", "history"}),
    ("denied", {"uses"}),
    ("history", {"uses"}),
    ("pack_years", {"uses"}),
)

_OWN_TOBACCO = GRAMMAR.compile("[MENTION SMOKE_FREE AID]")
_OTHER_SUBSTANCE = GRAMMAR.compile("SMOKELESS | DRUG ANY* [MENTION PIPE] | MENTION ANY* DRUG")
_AMOUNT_CUES = frozenset({"rate", "pack_years", "years_smoked", "duration", "period", "quit_time"})


class Reading(NamedTuple):
    findings: frozenset[str]
    terms: str
    quantities: tuple[Cue, ...]
    detail: Detail | None
    corrects: bool
    loose_ends: bool
    awaits_answer: bool


@lru_cache(maxsize=1 << 15)
def read(tags: str) -> Reading:
    cues = GRAMMAR.apply(tags)
    names = {cue.name for cue in cues}
    findings = _own_findings(names) if any(_is_own_mention(cue, tags) for cue in cues) else set()
    quantities = tuple(cue for cue in cues if cue.name in _AMOUNT_CUES) if findings - DENIAL else ()
    if not findings:
        findings = set([name for name in ASIDES if name in names][:1])
    if not findings:
        findings = {"other_substance" if _OTHER_SUBSTANCE.search(tags) else "unrecognised"}
    awaits_answer = len(tags) <= 12 and bool(_AWAITS.search(tags)) and findings <= _UNANSWERED
    return Reading(
        findings=frozenset(findings),
        terms=" ".join(sorted(findings)),
        quantities=quantities,
        detail=_detail(findings, tags),
        corrects="corrected" in names,
        loose_ends=_has_loose_ends(findings, names),
        awaits_answer=awaits_answer,
    )


def _detail(findings: set[str], tags: str) -> Detail | None:
    if findings.isdisjoint({"now", "smokes", "relapsed", "smoker", "rate"}):
        return "quit" if findings & {"quit", "former", "not_now"} else "never" if "never" in findings else None
    return "occasional" if _OCCASIONAL.search(tags) else "daily" if _DAILY.search(tags) else None


def _has_loose_ends(findings: set[str], names: set[str]) -> bool:
    return findings.isdisjoint(DENIAL) and not names.isdisjoint(_LOOSE)


_LOOSE = frozenset(
    {"NOT", "NEVER", "DENIES", "NONE", "UNTIL", "AGAIN", "RELAPSE", "ABSTINENT", "USED_TO", "ago", "WITHOUT"}
)
_OCCASIONAL = GRAMMAR.compile(
    "OCCASIONAL [A PRODUCT]* MENTION | [MENTION STATUS] [SEPARATOR NOW PRODUCT]* OCCASIONAL (?!OTHER_HABIT)"
)
_DAILY = GRAMMAR.compile(
    "DAILY PRODUCT* MENTION | [MENTION STATUS PACK] [SEPARATOR NOW NUMBER]* (DAILY | [PER A SLASH] DAY) | NUMBER PPD"
)


_AWAITS = GRAMMAR.compile("([MENTION USE STATUS HISTORY SEPARATOR OTHER_HABIT] | UNTICKED [^TICKED]*) END")
_UNANSWERED = BARE | {"unanswered", "unticked", "history", "uses", "other_substance", "exposure", "unrecognised"}


def _is_own_mention(cue: Cue, tags: str) -> bool:
    if cue.name in MODIFIERS:
        return bool(_OWN_TOBACCO.search(tags, cue.start, cue.end))
    return cue.name in USE or cue.name in DENIAL or cue.name in BARE


def _own_findings(names: set[str]) -> set[str]:
    findings = names & (DENIAL | USE | MODIFIERS)
    if "quit_time" in names:
        findings.add("quit")
    for finding, implied in IMPLIED:
        if finding in findings:
            findings -= implied
    return findings
