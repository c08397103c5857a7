"""A note, its statements and their votes → its result."""

from collections.abc import Mapping

from es_smoke.classify import doubts
from es_smoke.classify.merge import merge
from es_smoke.extract.statement import Statement
from es_smoke.records import Evidence, Label, Result
from es_smoke.search.vote import Vote

_NO_AMOUNTS = (Label.UNKNOWN, Label.NON_SMOKER)
# A detail is dropped where the vote went against it, as it may once a site has taught its own reading.
_DETAILS: dict[str | None, tuple[Label, ...]] = {
    "never": (Label.NON_SMOKER,),
    "second-hand": (Label.NON_SMOKER,),
    "quit": (Label.PAST_SMOKER, Label.CURRENT_SMOKER),
    "daily": (Label.CURRENT_SMOKER,),
    "occasional": (Label.CURRENT_SMOKER,),
}


def fill_in(result: Result, text: str, statements: list[Statement], votes: Mapping[str, Vote]) -> None:
    """Complete the result of a note that has statements."""
    decider, label = merge(statements, votes)
    result.label = label
    result.votes = votes[decider.terms].shares.copy()
    result.review = doubts.about_note(decider, statements, votes)
    result.evidence = [Evidence(text[s.start : s.end], s.start, s.end, votes[s.terms].label) for s in statements]
    result.detail = decider.detail if label in _DETAILS.get(decider.detail, ()) else None
    if label in _NO_AMOUNTS:
        return
    for statement in (decider, *statements):
        voted = votes[statement.terms].label
        if result.pack_years is None and voted not in _NO_AMOUNTS:
            result.pack_years = statement.pack_years
        if result.years_since_quit is None and voted is label and result.detail == "quit":
            result.years_since_quit = statement.years_since_quit
