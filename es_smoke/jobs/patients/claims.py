"""Several notes' claims about one figure → what can be held of it."""

from msgspec import Struct

from es_smoke.extract.bounds import ANY_AMOUNT, Bounds
from es_smoke.jobs.patients.timeline import Entry
from es_smoke.records import Ground

# People round, and forget. Two claims conflict only where they are further apart than both of these.
SLACK = 3
SLACK_SHARE = 1 / 3


class Claim(Struct, eq=False, gc=False):
    """The bounds that one note puts on a figure, brought up to the day asked about."""

    entry: Entry
    ground: Ground  # the part of the note's result that it comes from
    bounds: Bounds


class Estimate(Struct):
    bounds: Bounds
    claims: list[Claim]  # that it rests on, oldest first
    set_aside: list[Claim] = []
    conflict: bool = False


def reconcile(claims: list[Claim], limit: float) -> Estimate:
    """Where the claims overlap or, if they do not, the span between them. Screening turns on `limit`.

    One claim against several that agree is taken for a slip, unless it is the latest, which may be news.
    """
    if not _conflict(claims, limit):
        return Estimate(_span(claims), claims)
    slips = [slip for slip in _extremes(claims) if not _conflict(_without(slip, claims), limit)]
    if len(slips) == 1 and slips[0].entry is not claims[-1].entry:
        claims = _without(slips[0], claims)
        return Estimate(_span(claims), claims, slips, conflict=True)
    return Estimate(_span(claims), claims, conflict=True)


def _extremes(claims: list[Claim]) -> tuple[Claim, Claim]:
    return max(claims, key=lambda claim: claim.bounds.least), min(claims, key=lambda claim: claim.bounds.most)


def _span(claims: list[Claim]) -> Bounds:
    if not claims:
        return ANY_AMOUNT
    high, low = max(claim.bounds.least for claim in claims), min(claim.bounds.most for claim in claims)
    return Bounds(min(high, low), max(high, low))


def _conflict(claims: list[Claim], limit: float) -> bool:
    if len(claims) < 2:
        return False
    highest, lowest = _extremes(claims)
    high, low = highest.bounds.least, lowest.bounds.most
    return high - low > max(SLACK, SLACK_SHARE * high) or low < limit <= high


def _without(slip: Claim, claims: list[Claim]) -> list[Claim]:
    return [claim for claim in claims if claim is not slip]
