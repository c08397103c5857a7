import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_smoke.extract import Extractor, lexicon
from es_smoke.extract.cues import cues
from es_smoke.extract.grammar import Grammar, Rule
from es_smoke.extract.rules import GRAMMAR
from es_smoke.extract.shortlist import needs_of
from es_smoke.extract.tokens import tokens


@pytest.mark.parametrize("rule", GRAMMAR.rules, ids=lambda rule: rule.example)
def test_a_rule_fires_on_its_example(rule):
    fired = []
    GRAMMAR.apply(cues(rule.example)[0], fired)
    assert rule in fired


def test_a_rule_merges_what_it_matches_and_leaves_its_context():
    grammar = Grammar([Rule("denied", "NO WORD* TOBACCO", "", left="HE", right="COMMA")])
    tags, starts, ends = grammar.apply(cues("She no blue tobacco, no tobacco")[0])
    assert [grammar.names[tag] for tag in tags] == ["WOMAN", "denied", "COMMA", "NO", "TOBACCO"]
    assert (starts, ends) == ([0, 1, 4, 5, 6], [1, 4, 5, 6, 7])


@pytest.mark.parametrize(
    ("pattern", "needs"),
    [
        (r"[\x61][\x62\x63]", ["a", "bc"]),
        (r"[\x61]?[\x62]*[\x63]{0,2}[\x64]+", ["d"]),
        (r"([\x61]|[\x62])[^\x63]", ["ab"]),
        (r"([\x61][\x62])?(?![\x63])(?=[\x64])", ["d"]),
        (r"[\x61]|.", []),
    ],
)
def test_what_a_pattern_needs(pattern, needs):
    assert needs_of(pattern) == list(map(frozenset, needs))


EXAMPLE_TAGS = [cues(rule.example)[0] for rule in GRAMMAR.rules]


@given(st.lists(st.sampled_from(EXAMPLE_TAGS) | st.sampled_from(list(lexicon.TAGS.values())), max_size=5).map("".join))
def test_the_shortlist_drops_no_rule_that_would_match(tags):
    expected = tags
    for rule in GRAMMAR.rules:
        into = GRAMMAR.tags[rule.into]
        expected = re.sub(
            GRAMMAR.pattern(rule),
            lambda found, into=into: found.string[found.start() : found.start("match")] + into,
            expected,
            flags=re.DOTALL,
        )
    assert GRAMMAR.apply(tags)[0] == expected


def test_no_phrase_has_two_meanings():
    listed = [*lexicon.IGNORED, *lexicon.SHORTHAND, *(phrase for some in lexicon.PHRASES.values() for phrase in some)]
    counts = Counter(tuple(tokens(phrase + "_")) for phrase in listed)
    assert [phrase for phrase, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("tag", ["SMOKE", "SMOKES", "SMOKING", "SMOKER", "TOBACCO", "CIGARETTE", "CIGAR", "AID"])
def test_the_scan_finds_every_tobacco_word(tag):
    mentions = Extractor("focused").mentions
    assert [phrase for phrase in lexicon.PHRASES[tag] if not mentions(f"x {phrase} x")] == []
