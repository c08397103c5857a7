"""The labels of a note's statements → the note's label. Where they disagree, the more specific statement stands."""

from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from functools import lru_cache

from es_smoke.extract.findings import BARE
from es_smoke.extract.statement import Statement
from es_smoke.extract.wording import UNSURE
from es_smoke.records import Label
from es_smoke.search.vote import Vote


class Weight(IntEnum):
    """How specific a statement is, from least to most."""

    SAYS_NOTHING_OF_THE_PATIENT = auto()
    IS_A_BARE_MENTION = auto()
    RESTS_ON_DOUBTFUL_WORDING = auto()
    SAYS_THAT_IT_IS_NOT_KNOWN = auto()
    DOES_NOT_SAY_WHEN = auto()
    ONLY_IMPLIES_SMOKING = auto()
    QUOTES_AN_EARLIER_RECORD = auto()
    DENIES_ONLY_THE_PRESENT = auto()
    DENIES_SMOKING = auto()
    DESCRIBES_A_SMOKER = auto()
    SAYS_THAT_IT_ENDED = auto()
    SAYS_WHEN = auto()
    CORRECTS_THE_RECORD = auto()


_IMPLYING = frozenset({"uses", "dependence", "aid", "yet_to_quit"})
_TIMED = frozenset({"now", "smokes", "relapsed", "quit:under_a_year", "quit:a_year_or_more"})


@lru_cache(maxsize=4096)
def _weight(label: Label, found: str, is_bare: bool) -> Weight:
    findings = set(found.split())
    if label is Label.UNKNOWN:
        return Weight.SAYS_THAT_IT_IS_NOT_KNOWN if "unanswered" in findings else Weight.SAYS_NOTHING_OF_THE_PATIENT
    if findings == {"exposure"} or is_bare:
        return Weight.IS_A_BARE_MENTION
    if label is Label.SMOKER:
        return Weight.DOES_NOT_SAY_WHEN
    if label is Label.NON_SMOKER:
        return Weight.DENIES_SMOKING
    if findings & _TIMED:
        return Weight.SAYS_WHEN
    if label is Label.PAST_SMOKER:
        return Weight.DENIES_ONLY_THE_PRESENT if findings == {"not_now"} else Weight.SAYS_THAT_IT_ENDED
    return Weight.ONLY_IMPLIES_SMOKING if findings <= _IMPLYING else Weight.DESCRIBES_A_SMOKER


def weight(statement: Statement, label: Label) -> Weight:
    usual = _weight(label, statement.findings, statement.findings in BARE and not statement.taught)
    if statement.telling and not statement.taught and statement.unusualness in UNSURE:
        return min(usual, Weight.RESTS_ON_DOUBTFUL_WORDING)
    if statement.authority > 0 and usual >= Weight.DOES_NOT_SAY_WHEN:
        return Weight.CORRECTS_THE_RECORD
    if statement.authority < 0 and label is not Label.PAST_SMOKER:
        return min(usual, Weight.QUOTES_AN_EARLIER_RECORD)
    return usual


def merge(statements: Sequence[Statement], votes: Mapping[str, Vote]) -> tuple[Statement, Label]:
    """The deciding statement, which is the last of the most specific ones, and the note's label."""
    if len(statements) == 1:
        return statements[0], votes[statements[0].terms].label
    decider = max(reversed(statements), key=lambda statement: weight(statement, votes[statement.terms].label))
    label = votes[decider.terms].label
    if label is Label.NON_SMOKER and decider.detail != "never" and decider.authority <= 0:
        for statement in statements:
            if weight(statement, votes[statement.terms].label) is Weight.DOES_NOT_SAY_WHEN:
                return decider, Label.PAST_SMOKER  # has smoked, and does not
    return decider, label


def reason(statements: Sequence[Statement], votes: Mapping[str, Vote]) -> str:
    """`merge`, in words."""
    if not statements:
        return "The note has no smoking statement."
    decider, label = merge(statements, votes)
    voted = votes[decider.terms].label
    if len(statements) == 1:
        return "The note's only smoking statement decides."
    if voted is not label:
        return "One statement says that the patient has smoked, and another that they do not smoke."
    because = weight(decider, voted).name.lower().replace("_", " ")
    return f"Statement {statements.index(decider) + 1} decides: it {because}, and none is more specific."
