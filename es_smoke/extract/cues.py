"""Text → cues: its words and phrases, each with the tag that says what it means."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from es_smoke.extract.lexicon import IGNORED, MISSPELT, PHRASES, SHORTHAND, TAGS
from es_smoke.extract.tokens import SHAPES, tokens

Cues = tuple[str, list[str]]  # one tag and one word or phrase for each cue

_WORD = TAGS["WORD"]
_TWO_WORDS = _WORD * 2

_single: dict[str, Cues] = {}
_longer: dict[tuple[str, str], list[tuple[list[str], Cues]]] = {}  # by their first two tokens, longest first


def cues(text: str) -> Cues:
    return cues_among(tokens(text))


def cues_among(found: list[str]) -> Cues:
    """The longest phrase wins. A run of plain words counts as two, however long it is."""
    tags, words = "", []
    resume_at = 0
    for at, pair in enumerate(pairwise([*found, ""])):
        if at < resume_at:
            continue
        token = pair[0]
        known = _single.get(token)
        if pair in _longer:
            for phrase, meaning in _longer[pair]:
                if found[at : at + len(phrase)] == phrase:
                    known, resume_at = meaning, at + len(phrase)
                    break
        if known:
            tags += known[0]
            words += known[1]
            continue
        tag = _WORD if token.isalpha() and "smok" not in token else _shape_tag(token)
        if tag != _WORD or tags[-2:] != _TWO_WORDS:
            tags += tag
            words.append(token)
    return tags, words


def is_plain_word(token: str) -> bool:
    """The lexicon gives it no meaning."""
    return token.isalpha() and token not in _single and "smok" not in token


@lru_cache(maxsize=4096)
def _shape_tag(token: str) -> str:
    return next((TAGS[name] for name, shape in SHAPES.items() if shape.fullmatch(token)), _WORD)


def _learn(phrase: str, meaning: Cues) -> None:
    first, *rest = spelt = tokens(phrase + "_")  # the mark keeps a phrase's own full stop
    if rest:
        alike = _longer.setdefault((first, rest[0]), [])
        alike.insert(0, (spelt, meaning))
        alike.sort(key=lambda entry: -len(entry[0]))
    else:
        _single[first] = meaning


def _learn_the_lexicon() -> None:
    for name, phrases in PHRASES.items():
        for phrase in phrases:
            _learn(phrase, (TAGS[name], [phrase]))
    for phrase in IGNORED:
        _learn(phrase, ("", []))
    for spelling, meaning in SHORTHAND.items():
        _learn(spelling, cues(meaning))
    for word in MISSPELT:
        for slip in _slips(word):
            _single.setdefault(slip, _single[word])


def _slips(word: str) -> Iterator[str]:
    """People seldom mistype a word's first letter, and a slip in its last often makes another word."""
    for at in range(1, len(word) - 1):
        before, letter, after = word[:at], word[at], word[at + 1 :]
        yield from (before + after, before + letter * 2 + after, before + after[0] + letter + after[1:])


_learn_the_lexicon()
