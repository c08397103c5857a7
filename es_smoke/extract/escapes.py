"""Escapes, stray markup and invisible characters → the text that a person would have seen."""

import html
import re
from bisect import bisect_right
from unicodedata import normalize

# Scan patterns for the ASCII ones. The scan sees any other character as "?", so the last finds full-width words.
SIGNS = (
    r"\\([nrt]|\.br\\|[fstreh]\\|x[0-9a-f]{2}|u[0-9a-f]{4})",
    r"_x00[0-9a-f]{2}_",
    r"&(#|amp;|apos;|frac|[gl][et];|[lr][sd]quo;|[mn]dash;|nbsp;|quot;|shy;)",
    r"</?[a-z]",
    r"\x1b\[",
    r"[a-z.]~[a-z~]",
    r"n(''|\\')t",
    r"\?{3}",
)
_INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u034f\ufe0f"
_COMMONEST_ODD = f"{_INVISIBLE}\xa0\u2009\u202f\u2011\u2044："

# "<HCC>" is no tag. In a C-CDA entry the attribute is the statement, so that tag stays too.
_TAG = r"</?[a-z][\w:]*(?:\ (?![^<>]{0,200}displayName)[\w-]+=[^<>]{0,200})?/?>"

_ESCAPE = re.compile(
    rf"""
    (?= [\\_&<\x1b~'\xa0-\U0010ffff] ) (?:  # one set first, so that the engine skips ahead quickly
        (?P<line> (?:\\{{1,2}}r)?\\{{1,2}}n | \\r | \\\.br\\ | (?:\\X0D\\)?\\X0A\\ | \\X0D(?:0A)?\\
            | _x000D_(?:\r?\n|_x000A_)? | _x000A_ | (?<=[A-Za-z.])~+(?=[A-Za-z]) )
      | (?P<tab> \\t(?!obac) | _x0009_ )
      | (?P<apostrophe> (?<=[Nn])(?:''|\\')(?=[Tt]) )
      | (?P<hl7> \\[FSTRE]\\ )
      | (?P<code> \\u(?![dD][89a-fA-F])[0-9a-fA-F]{{4}} | _x00[0-9A-F]{{2}}_ )
      | (?P<entity> &(?:amp;)?\#?\w{{2,6}}; )
      | (?P<space> [\xa0\u2000-\u200a\u202f\u3000] | (?:{_TAG}\ *)+ )
      | (?P<nothing> [{_INVISIBLE}\u202a-\u202e]+ | \x1b\[[\d;]*[A-Za-z] | \\[HN]\\ )
      | (?P<lookalike> [\uff01-\uff5e\u2010\u2011\u2044\U0001d400-\U0001d7ff] )
    )""",
    re.VERBOSE,
)
_FIXED = {"line": "\n", "tab": "\t", "apostrophe": "'", "space": " ", "nothing": ""}
_HL7 = {"F": "|", "S": "^", "T": "&", "R": "~", "E": "\\"}
_LOOKALIKES = {"\u2010": "-", "\u2011": "-", "\u2044": "/", "\xa0": " "}
_PLAIN = str.maketrans(_LOOKALIKES | dict.fromkeys(_INVISIBLE, ""))


def has_odd_characters(text: str) -> bool:
    return any(map(text.__contains__, _COMMONEST_ODD))


class Unescaped:
    """The plain text, and the way back to the offsets of the original."""

    def __init__(self, original: str) -> None:
        self._ends, self._shifts = [0], [0]  # from each of these offsets on, the original is this much further along
        self.text = _ESCAPE.sub(self._replace, original)

    def offset_in_original(self, at: int) -> int:
        return at + self._shifts[bisect_right(self._ends, at) - 1]

    def _replace(self, escape: re.Match[str]) -> str:
        meaning = _meaning(str(escape.lastgroup), escape[0])
        shift = self._shifts[-1] + len(escape[0]) - len(meaning)
        self._ends.append(escape.end() - shift)
        self._shifts.append(shift)
        return meaning


def _meaning(kind: str, escape: str) -> str:
    if kind in _FIXED:
        return _FIXED[kind]
    if kind == "hl7":
        return _HL7[escape[1]]
    if kind == "code":
        escape = chr(int(escape[2:6], 16))
    elif kind == "entity":
        escape = html.unescape(html.unescape(escape))
    return normalize("NFKC", escape).translate(_PLAIN) if kind == "lookalike" else escape.translate(_PLAIN)
