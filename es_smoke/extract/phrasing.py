"""The features of a statement's wording, by which examples with the same findings are told apart."""

from itertools import chain, pairwise

from es_smoke.extract.findings import USES
from es_smoke.extract.lexicon import TAGS, TOPICS
from es_smoke.extract.rules import GRAMMAR
from es_smoke.extract.statement import Statement

FINDINGS = "findings:"  # all of them together
FINDING = "finding:"

_name_of = GRAMMAR.names.__getitem__
_topic_of = {word: f"topic:{topic}" for word, topic in TOPICS.items()}.get
_PRODUCTS = {TAGS[name]: name for name in ("CIGARETTE", "PACK", "PPD", "CIGAR", "PIPE", "CHEW", "VAPE", "DRUG")}


def features(statement: Statement) -> set[str]:
    """Its words, their topics and tags, and each pair of neighbours in what the rules made of them."""
    words, tags, after_rules = statement.phrasing
    pairs = pairwise(["START", *map(_name_of, after_rules), "END"])
    return set(chain(words, filter(None, map(_topic_of, words)), map(_name_of, tags), map(" ".join, pairs)))


def teachable_features(statement: Statement) -> set[str]:
    """What a site's few sentences may have in common. A tag counts only beside a finding, and so within its scope."""
    words, tags, after_rules = statement.phrasing
    found = {word for word in words if word.isalpha()}
    found.update(filter(None, map(_topic_of, words)), map("_".join, pairwise(words)))
    found.update(FINDING + finding for finding in statement.findings.split())
    found.add(FINDINGS + statement.findings)
    for pair in pairwise(map(_name_of, after_rules)):
        found.update(f"beside:{tag}" for tag, other in (pair, pair[::-1]) if tag.isupper() and other in USES)
    if products := [name for tag, name in _PRODUCTS.items() if tag in tags]:
        found.add(f"only:{'+'.join(products)}")
    return found
