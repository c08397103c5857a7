"""RTF → plain text."""

import re

from es_smoke.errors import InputError

MAX_GROUPS = 1_000_000

# Hidden, deleted or struck-out text, up to where that ends.
_UNSEEN = re.compile(r"\\(v|deleted|strike)1?(?![a-z\d])(?:[^\\{}]++|\\(?!\1[0]|plain).)*+", re.DOTALL)
_CELL_END = re.compile(r"\\(?:nest)?cell(?![a-z])")


def rtf_text(rtf: str) -> str:
    from striprtf.striprtf import rtf_to_text

    if rtf.count("{") > MAX_GROUPS:
        raise InputError(f"its RTF has more than the limit of {MAX_GROUPS:,} groups.")
    # striprtf looks for links and fonts with patterns that take more than linear time. Neither is needed.
    rtf = rtf.replace("\\fonttbl", "\\*\\fonts").replace("\\fldinst{", "\\fldinst {")
    rtf = _CELL_END.sub(r"\\tab", _UNSEEN.sub(r"\\v0 ", rtf))
    try:
        text: str = rtf_to_text(rtf, errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, TypeError, OverflowError):
        raise InputError("its RTF is damaged. Export it again.") from None
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip()  # RTF spells characters in halves
