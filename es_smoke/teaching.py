"""What a site's labelled notes teach the focused method, on top of the starter set."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from es_smoke.extract import terms
from es_smoke.extract.statement import Statement
from es_smoke.records import Label
from es_smoke.version import Example
from es_smoke.vote import Vote

CONVENTION = 3  # this many different sentences change the label of all statements with their findings
MOST_TAUGHT_WORDS = 6
LONGEST_TAUGHT_WORD = 20

_NOT_THE_PATIENTS_SMOKING = frozenset({"other_person", "other_substance", "other_sense", "for_anyone", "unticked"})


def statements_behind(
    label: Label, text: str, statements: list[Statement], votes: Mapping[str, Vote]
) -> list[Statement]:
    """The statements that a note's label may be taught to. `votes` are the starter set's."""
    if label is Label.UNKNOWN:
        return statements
    if agreeing := [statement for statement in statements if votes[statement.terms].label is label]:
        return agreeing
    own = [statement for statement in statements if statement.terms not in _NOT_THE_PATIENTS_SMOKING]
    if len(statements) == 1 and not terms.words_of(text[: statements[0].start] + text[statements[0].end :]):
        return statements  # the sentence itself was labelled
    return own if len(own) == 1 else []


def combine(starter: Sequence[Example], site: Sequence[Example], votes: Mapping[str, Vote]) -> list[Example]:
    """Both kinds of example, each with the terms to index. They arrive with their findings alone as terms.

    A site's example always decides its own sentence. One that goes against the usual label for its findings is a
    correction, and reaches only statements that share its unusual words. Enough of them make a new usual label.
    """
    usual = _usual_labels(site, votes)
    kept = [example for example in starter if usual.get(example.terms, example.label) is example.label]
    ordinary = [*starter, *(example for example in site if example.label is usual[example.terms])]
    ordinary_words = {word for example in ordinary for word in terms.words_of(example.text)} if site else set()
    combined = []
    for example in site:
        words = terms.words_of(example.text)
        indexed = [terms.document(example.terms), terms.same_sentence(example.terms, words)]
        if example.label is not usual[example.terms]:
            unusual = [w for w in words if w.isalpha() and w not in ordinary_words and len(w) <= LONGEST_TAUGHT_WORD]
            indexed[0] = example.terms
            if unusual:
                indexed.append(terms.same_wording(example.terms, set(unusual[:MOST_TAUGHT_WORDS])))
        combined.append(replace(example, terms=" ".join(indexed)))
    return combined + [replace(example, terms=terms.document(example.terms)) for example in kept]


def _usual_labels(site: Sequence[Example], votes: Mapping[str, Vote]) -> dict[str, Label]:
    sentences: defaultdict[str, set[tuple[str, Label]]] = defaultdict(set)
    for example in site:
        sentences[example.terms].add((" ".join(terms.words_of(example.text)), example.label))
    usual = {}
    for findings, labelled in sentences.items():
        counts = Counter(label for _, label in labelled)
        commonest = max(Label, key=counts.__getitem__)
        is_convention = counts[commonest] >= CONVENTION and counts[commonest] > len(labelled) * 2 / 3
        usual[findings] = commonest if is_convention else votes[findings].label
    return usual
