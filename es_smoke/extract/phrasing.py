"""The features of a statement's wording, by which examples with the same findings are told apart."""

from collections.abc import Iterable
from itertools import chain, pairwise

from es_smoke.extract.findings import USES
from es_smoke.extract.grammar import MOST_TAGS
from es_smoke.extract.lexicon import TAGS, TOPICS
from es_smoke.extract.rules import GRAMMAR
from es_smoke.extract.statement import Statement

FINDINGS = "findings:"  # all of them together
FINDING = "finding:"

Feature = str | int | tuple[str, str]  # a word or topic, a tag, or two tags: the forms that cost least to make

_EDGE = chr(MOST_TAGS)
_NAMES = {**GRAMMAR.names, _EDGE: "EDGE"}
_TAGS = {name: tag for tag, name in _NAMES.items() if name}
_topic_of = {word: f"topic:{topic}" for word, topic in TOPICS.items()}.get
_PRODUCTS = {TAGS[name]: name for name in ("CIGARETTE", "PACK", "PPD", "CIGAR", "PIPE", "CHEW", "VAPE", "DRUG")}


def features(statement: Statement) -> Iterable[Feature | None]:
    """Its words, their topics, its tags, and each pair of neighbours in what the rules made of those. Some repeat."""
    words, tags, after_rules = statement.phrasing
    return chain(words, map(_topic_of, words), tags.encode("latin-1"), pairwise(f"{_EDGE}{after_rules}{_EDGE}"))


def name_of(feature: Feature) -> str:
    """As it is stored and shown."""
    if isinstance(feature, tuple):
        return " ".join(map(_NAMES.__getitem__, feature))
    return feature if isinstance(feature, str) else _NAMES[chr(feature)]


def feature_named(name: str) -> Feature:
    first, _, second = name.partition(" ")
    if first in _TAGS and second in _TAGS:
        return _TAGS[first], _TAGS[second]
    return ord(TAGS[name]) if name in TAGS else name


def teachable_features(statement: Statement) -> set[str]:
    """What a site's few sentences may have in common. A tag counts only beside a finding, and so within its scope."""
    words, tags, after_rules = statement.phrasing
    found = {word for word in words if word.isalpha()}
    found.update(map(" ".join, pairwise(words)))
    topics = list(filter(None, map(_topic_of, found)))
    found.update(topics, (f"{FINDINGS}{statement.findings} & {topic}" for topic in topics))
    found.update(FINDING + finding for finding in statement.findings.split())
    found.add(FINDINGS + statement.findings)
    for pair in pairwise(map(_NAMES.__getitem__, after_rules)):
        found.update(f"beside:{tag}" for tag, other in (pair, pair[::-1]) if tag.isupper() and other in USES)
    if products := [name for tag, name in _PRODUCTS.items() if tag in tags]:
        found.add(f"only:{'+'.join(products)}")
    return found
