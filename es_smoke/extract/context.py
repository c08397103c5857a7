"""Earlier text which shows that a statement is not about the patient's own tobacco."""

import re
from functools import lru_cache

from es_smoke.extract import segments
from es_smoke.extract.cues import cues
from es_smoke.extract.lexicon import PHRASES, TAGS
from es_smoke.extract.rules import GRAMMAR

Context = tuple[int, str]  # where it starts, and tags to read before the statement's own

_HEADING = re.compile(r"[^\n:.]{2,50}(?=[:.]|\r?\n)")
_GOVERNS = GRAMMAR.compile("[^SOCIAL_HISTORY MENTION]* [FAMILY_HISTORY GENERIC] [^SOCIAL_HISTORY MENTION]* END").match
_ANTECEDENTS = {
    TAGS[pronoun]: (TAGS[kin], re.compile(rf"(?:{'|'.join(PHRASES[kin])})\b", re.IGNORECASE).match)
    for pronoun, kin in (("MAN", "HER_KINSMAN"), ("WOMAN", "HIS_KINSWOMAN"))
}
_QUIT_SMOKING, _ = cues("Quit smoking")  # a fact, except under a heading such as "Plan"
_PRONOUN = GRAMMAR.compile("HE").search
_RELATIVE = GRAMMAR.compile("RELATIVE").search
_LOOSE_FIELD = GRAMMAR.compile(
    "[FIELD HABIT] COLON+ [^PRODUCT NUMBER PPD]* ([VERB NICOTINE] [^PRODUCT NUMBER PPD]*) END"
).match
_OTHER_SUBSTANCE = GRAMMAR.compile("[^MENTION]* [DRUG SMOKELESS] [^MENTION]* END").match
_FORM_BLOCK = 120  # characters that the fields of one topic take up


def governing_context(text: str, start: int, tags: str) -> Context | None:
    return _relative(text, start, tags) or _heading(text, start, tags) or _other_substance(text, start, tags)


def _relative(text: str, start: int, tags: str) -> Context | None:
    """The subject of the sentence before, if this one's pronoun must mean them."""
    if tags[:1] not in _ANTECEDENTS:
        return None
    kin, starts_with_kin = _ANTECEDENTS[tags[0]]
    floor, end = max(start - segments.REACH, 0), max(start - 3, 0)
    previous = segments.skip_padding(
        text, max(text.rfind(".", floor, end), text.rfind("\n", floor, end), floor - 1) + 1
    )
    return (previous, kin) if previous < start and starts_with_kin(text, previous) else None


def _heading(text: str, start: int, tags: str) -> Context | None:
    """A heading such as "Family history", on this line or the one before."""
    floor, end = max(start - segments.REACH, 0), start
    for _ in range(2):
        line = text.rfind("\n", floor, end) + 1 or floor
        if heading := _HEADING.match(text, line, start):
            governing = _heading_tags(heading[0], tags == _QUIT_SMOKING)
            # "He" or "she" is the patient, unless a relative has been named since the heading.
            if governing and (not _PRONOUN(tags) or _RELATIVE(cues(text[heading.end() : start])[0])):
                return line, governing
            return None
        end = max(line - 1, 0)
    return None


@lru_cache(maxsize=4096)
def _heading_tags(heading: str, could_be_an_order: bool) -> str:
    tags, _ = cues(heading)
    return tags + TAGS["COLON"] if _GOVERNS(tags) or (could_be_an_order and TAGS["INTEND"] in tags) else ""


def _other_substance(text: str, start: int, tags: str) -> Context | None:
    """The drug or vape that a form's "Comment: smokes nightly" belongs to."""
    if not _LOOSE_FIELD(tags):
        return None
    block = max(start - _FORM_BLOCK, 0)
    block = max(block, text.rfind("•", block, start))
    return (block, TAGS["DRUG"] + TAGS["COLON"]) if _OTHER_SUBSTANCE(cues(text[block:start])[0]) else None
