"""The lexicon, and how it turns text into cues.

A cue is a word or phrase with a tag that says what it means. Each tag is one character, so a sentence's tags are a
short string: rules match it as regular expressions, and sentences that mean the same share one cached reading.
"""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import Any

_DATA = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))

_TOKEN = re.compile(
    r"""
      [a-zø-ÿ]+ (?:'[a-z]+)?                                                # a word
    | \d{1,4} [/-] \d\d? [/-] (?:\d{4}|\d\d) (?![\d/]) | \d\d?/\d+ | [13][ ]/[ ][24]\b | '\d\d\b   # a date or a fraction
    | \d{4}'?s\b | \d* \.? \d+                                              # a decade or a number
    | \[ [ x✓✔_]* \] | \( [ x✓✔_]+ \) | \(\) | _+x_+ | [☐☑☒✓✔□■○●◯◉]            # a check box
    | \.\.\.+ | __+ | \*\*\* | \{ [^{}"]* \}                                          # a blank to fill in
    | (?<![a-z\d]) - | - (?![a-z]) | \. (?![a-z.] | \s*\Z)                           # a dash or stop, not within a word
    | [,:;?!=|^\t/+()<>&–—×½¼¾]
    """,
    re.VERBOSE,
)
# What wrapping leaves in a sentence: a hyphen within one of our words, or the marks that quote an e-mail.
_WRAPPING = re.compile(
    r"(?<=\n)>+|-(?<=[a-z]-)\r?\n\s*(?=ing\b|ers?\b|e[ds]\b|k(?:e|ing)|bacco|co\b|a?rettes?\b|ettes?\b|o?tine\b)"
)
SHAPES = {
    "CALENDAR": re.compile(r"\d+[/-]\d+[/-]\d+|\d\d?/\d{4}|'\d\d|(19|20)\d\d('?s)?"),
    "ZERO": re.compile(r"0(\.0+)?"),
    "UK_SPAN": re.compile(r"\d+/(7|12|52)"),
    "NUMBER": re.compile(r"[1-3] ?/ ?[2-4]|\d{0,3}\.?\d{1,3}"),
    "SMOKER": re.compile(r"smok[a-z]?r[a-z]*"),  # misspelt, or run into the next word
    "SMOKING": re.compile(r"smok[ing]{2}[a-z]*"),
    "COLON": re.compile(r"\.\.\.+"),  # a dotted leader
    "TICKED": re.compile(r"[^{]*[x✓✔☑☒■●◉].*"),
    "UNTICKED": re.compile(r"[\[(☐□○◯].*"),
    "BLANK": re.compile(r"[_*{].*", re.DOTALL),
}


def _phrases(listed: str) -> list[str]:
    return [phrase.strip(" \n") for phrase in listed.split(",")]


def tokens(text: str) -> list[str]:
    text = text.lower().replace("’", "'")
    if "\n" in text:
        text = _WRAPPING.sub("", text)
    return _TOKEN.findall(text)


SCAN_PATTERNS: list[str] = _DATA["scan"]
UNFINISHED = frozenset(_phrases(_DATA["unfinished"]))
ABBREVIATIONS = _phrases(_DATA["abbreviations"])
NUMBERS: dict[str, float] = _DATA["numbers"]
DAYS = {word: unit["days"] for unit in _DATA["units"].values() for word in _phrases(unit["words"])}
MONTHS = {word: month for month, words in enumerate(_DATA["calendar"]["months"], 1) for word in _phrases(words)}

PHRASES = {
    **{name: _phrases(listed) for name, listed in _DATA["tags"].items()},
    **{name: _phrases(unit["words"]) for name, unit in _DATA["units"].items()},
    "NUMBER": list(NUMBERS),
    "MONTH_NAME": list(MONTHS),
    "COMMA": [","],
}
TAGS = {name: chr(code) for code, name in enumerate({"WORD": None, **PHRASES, **SHAPES})}
_WORD = TAGS["WORD"]
_TWO_WORDS = _WORD * 2

# A trie of tokens. Where a phrase ends, the key None holds its tags and its words.
_TRIE: dict[str | None, Any] = {}


def _add(phrase: str, tags: str, words: list[str]) -> None:
    node = _TRIE
    for token in tokens(phrase):
        node = node.setdefault(token, {})
    node[None] = tags, words


@lru_cache(maxsize=4096)
def _shape_tag(token: str) -> str:
    return next((TAGS[name] for name, shape in SHAPES.items() if shape.fullmatch(token)), _WORD)


def cues(text: str) -> tuple[str, list[str]]:
    """The tags of the text's cues, and the cues' words. The longest phrase wins; a run of plain words counts as two."""
    found = tokens(text)
    found.append("")  # no phrase runs past this
    tags, words = "", []
    at, end = 0, len(found) - 1
    while at < end:
        token = found[at]
        ahead = at = at + 1
        entry = None
        node = _TRIE.get(token)
        while node:
            if None in node:
                entry, at = node[None], ahead
            node = node.get(found[ahead])
            ahead += 1
        if entry:
            tags += entry[0]
            words += entry[1]
        elif (
            tag := _WORD if token.isalpha() and "smok" not in token else _shape_tag(token)
        ) != _WORD or not tags.endswith(_TWO_WORDS):
            tags += tag
            words.append(token)
    return tags, words


def _fill_trie() -> None:
    for name, phrases in PHRASES.items():
        for phrase in phrases:
            _add(phrase, *(("", []) if name == "IGNORED" else (TAGS[name], [phrase])))
    for meaning, spellings in _DATA["shorthand"].items():
        for spelling in _phrases(spellings):
            _add(spelling, *cues(meaning))


_fill_trie()
