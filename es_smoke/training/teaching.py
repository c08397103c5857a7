"""What a site's labelled notes teach the focused method, on top of the starter set.

Examples arrive here with their findings alone as terms. `votes` are the starter set's, by findings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from es_smoke.extract import terms
from es_smoke.extract.statement import Statement
from es_smoke.records import Label
from es_smoke.search.version import Example
from es_smoke.search.vote import Vote

CONVENTION = 3  # the fewest different sentences that can change the label of all statements with their findings
MOST_TAUGHT_WORDS = 6

_NOT_THE_PATIENTS_SMOKING = frozenset({"other_person", "other_substance", "other_sense", "for_anyone", "unticked"})


def statements_behind(
    label: Label, text: str, statements: list[Statement], votes: Mapping[str, Vote]
) -> list[Statement]:
    """The statements that a note's label may be taught to."""
    last = statements[-1]
    if not terms.words_of(text[: last.start] + text[last.end :]):
        return [last]  # the statement itself was labelled
    if label is Label.UNKNOWN:
        return statements
    if agreeing := [statement for statement in statements if votes[statement.terms].label is label]:
        return agreeing
    own = [statement for statement in statements if statement.terms not in _NOT_THE_PATIENTS_SMOKING]
    return own if len(own) == 1 else []


def conventions(starter: Sequence[Example], site: Sequence[Example], votes: Mapping[str, Vote]) -> dict[str, Label]:
    """The findings that a site labels otherwise than the starter set, as a rule.

    Sites often send only the sentences that came out wrong. So theirs must be in everyday words, where nothing else
    could explain the label, or else outnumber the starter set's.
    """
    if not site:
        return {}
    everyday_words, in_starter = _vocabulary(starter), Counter(example.terms for example in starter)
    sentences: defaultdict[str, set[tuple[tuple[str, ...], Label]]] = defaultdict(set)
    for example in site:
        sentences[example.terms].add((tuple(terms.words_of(example.text)), example.label))
    adopted = {}
    for findings, labelled in sentences.items():
        label = max(Label, key=Counter(label for _, label in labelled).__getitem__)
        backing = [words for words, given in labelled if given is label]
        if label is votes[findings].label or len(backing) < CONVENTION or len(backing) <= len(labelled) * 2 / 3:
            continue
        everyday = sum(all(word in everyday_words for word in words if word.isalpha()) for words in backing)
        if everyday >= CONVENTION or len(backing) > in_starter[findings]:
            adopted[findings] = label
    return adopted


def combine(
    starter: Sequence[Example], site: Sequence[Example], votes: Mapping[str, Vote], adopted: Mapping[str, Label]
) -> list[Example]:
    """Both kinds of example, each with the terms to index.

    A site's example always decides its own sentence. One that goes against the usual label for its findings is a
    correction, and otherwise reaches only statements that share its unusual wording.
    """

    def is_usual(example: Example) -> bool:
        return example.label is (adopted.get(example.terms) or votes[example.terms].label)

    usual_words = _vocabulary([*starter, *filter(is_usual, site)]) if site else set()
    combined = []
    for example in site:
        findings, words = example.terms, terms.words_of(example.text)
        indexed = [terms.document(findings) if is_usual(example) else findings, terms.same_sentence(findings, words)]
        if not is_usual(example):
            pairs = zip(words, terms.word_pairs(words), strict=True)
            if unusual := [pair for word, pair in pairs if word.isalpha() and word not in usual_words]:
                indexed.append(terms.same_wording(findings, set(unusual[:MOST_TAUGHT_WORDS])))
        combined.append(replace(example, terms=" ".join(indexed)))
    kept = (example for example in starter if example.terms not in adopted)
    return combined + [replace(example, terms=terms.document(example.terms)) for example in kept]


def _vocabulary(examples: Iterable[Example]) -> set[str]:
    return {word for example in examples for word in terms.words_of(example.text)}
