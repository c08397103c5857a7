"""What a site's corrections have in common, and so how far they reach.

A correction is a sentence that the site labels otherwise than the starter set would. Sites mostly send only those, so
a lesson needs the more proof, the more of the starter set it goes against.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from es_smoke.extract.cues import is_plain_word
from es_smoke.extract.phrasing import FINDING, FINDINGS, teachable_features
from es_smoke.extract.terms import TermMaker
from es_smoke.extract.wording import Lesson
from es_smoke.records import Label
from es_smoke.training.sentences import Sentence
from es_smoke.training.starter import words as starter_words

AGREEMENT = 0.75  # of the site's sentences that a lesson reaches, the share that must have its label
OVERTURNED_A_SENTENCE = 3  # starter examples; a lesson that goes against more is a convention
CONVENTION = 3  # the fewest sentences that can set one
TYPICAL_SENTENCES = 2  # and how many of them must have no word that could explain the label instead
EVERYDAY_SHARE = 0.01  # a word is no explanation if this share of the overturned examples has it too
NARROWER = 3  # wording must overturn this many times less than the findings would, to be preferred to them


class Reach(NamedTuple):
    feature: str
    kinds: frozenset[str]
    label: Label
    backing: list[Sentence]  # the site's sentences that it reaches, and that have its label
    overturned: list[Sentence]  # the starter set's that it reaches, and that have another


class _ByFeature(defaultdict[str, list[tuple[str, Sentence]]]):
    """The sentences that have each of the wanted features, with their kinds."""

    def __init__(self, sentences: Sequence[Sentence], wanted: set[str], terms: TermMaker) -> None:
        super().__init__(list)
        for sentence in sentences:
            entry = terms.kind(sentence.statement), sentence
            for feature in wanted & teachable_features(sentence.statement):
                self[feature].append(entry)

    def within(self, feature: str, kinds: frozenset[str]) -> list[Sentence]:
        return [sentence for kind, sentence in self[feature] if kind in kinds]


def kinds_reached(corrections: Sequence[Sentence], terms: TermMaker) -> set[str]:
    return {"vague", *(terms.kind(correction.statement) for correction in corrections)}


def lessons_in(
    corrections: Sequence[Sentence], site: Sequence[Sentence], starter: Sequence[Sentence], terms: TermMaker
) -> list[Lesson]:
    """The widest-backed and narrowest lessons first, until each correction that can have one does."""
    wanted = {feature for correction in corrections for feature in teachable_features(correction.statement)}
    wrong, in_site, in_starter = (_ByFeature(some, wanted, terms) for some in (corrections, site, starter))
    unexplained = {correction.identity for correction in corrections}
    lessons = []
    for reach in sorted(filter(_is_proven, _reaches(wrong, in_site, in_starter)), key=_rank):
        if explained := unexplained.intersection(sentence.identity for sentence in reach.backing):
            unexplained -= explained
            lessons.append(Lesson(reach.feature, sorted(reach.kinds)))
    return lessons


def _reaches(wrong: _ByFeature, in_site: _ByFeature, in_starter: _ByFeature) -> Iterator[Reach]:
    for feature, corrections in wrong.items():
        label = Counter(sentence.example.label for _, sentence in corrections).most_common(1)[0][0]
        seen = Counter(kind for kind, sentence in corrections if sentence.example.label is label)
        is_one_word = feature.isalpha()  # it may mean something else in another kind of statement
        kinds = frozenset(["vague", *(kind for kind, count in seen.items() if count > 1 or not is_one_word)])
        reached = in_site.within(feature, kinds)
        backing = [sentence for sentence in reached if sentence.example.label is label]
        if not backing or len(backing) < AGREEMENT * len(reached) or (len(backing) == 1 and not _is_novel(feature)):
            continue
        overturned = [s for s in in_starter.within(feature, kinds) if s.example.label is not label]
        yield Reach(feature, kinds, label, backing, overturned)


def _is_novel(feature: str) -> bool:
    """A pair of words, one of which the starter set never uses. One sentence is proof enough of such a lesson."""
    return any(is_plain_word(word) and word not in starter_words() for word in _pair(feature))


def _pair(feature: str) -> list[str]:
    """The two words, if it is a pair of them."""
    return feature.split(" ") if " " in feature and not feature.startswith((FINDINGS, "topic:")) else []


def _is_proven(reach: Reach) -> bool:
    if len(reach.overturned) <= OVERTURNED_A_SENTENCE * len(reach.backing):
        return True
    if len(reach.backing) < CONVENTION:
        return False
    uses = Counter(word for sentence in reach.overturned for word in set(sentence.statement.phrasing.words))
    everyday = {word for word, count in uses.items() if count >= EVERYDAY_SHARE * len(reach.overturned)}
    rare_words = [set(sentence.statement.phrasing.words) - everyday for sentence in reach.backing]
    typical = sum(not any(map(is_plain_word, words)) for words in rare_words)
    return typical >= TYPICAL_SENTENCES


def _rank(reach: Reach) -> tuple[int, float, bool, str]:
    """Of equals, a word is wider than a pair of words, and so comes first."""
    overturned = max(len(reach.overturned), OVERTURNED_A_SENTENCE)
    is_findings = reach.feature.startswith((FINDINGS, FINDING))
    return (
        -len(reach.backing),
        overturned / NARROWER if is_findings else overturned,
        bool(_pair(reach.feature)),
        reach.feature,
    )
