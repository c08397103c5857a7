"""What an index version knows of wording. Training learns it from the examples, and the manifest keeps it."""

from msgspec import Struct

from es_smoke.records import Label

BIAS = ""  # the feature that every statement has

# A statement's unusualness is the sum of its features' weights: the log-odds, in hundredths, that examples worded like
# it go against the usual label for their findings.
UNUSUAL_FROM = 75
UNSURE = range(-230, 250)  # neither plainly ordinary, nor plainly like the unusual examples


class Lesson(Struct, frozen=True):
    """Something that a site's corrections have in common. Statements that have it too are put to their vote."""

    feature: str
    kinds: list[str]


class Wording(Struct, frozen=True):
    usual: dict[str, Label] = {}  # the commonest label of the examples with each set of findings
    weights: dict[str, dict[str, int]] = {}  # by findings, and by usual label so that like findings share examples
    lessons: list[Lesson] = []
