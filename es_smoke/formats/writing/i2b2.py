"""Results as the XML of the i2b2 2006 smoking challenge."""

import re
from itertools import chain
from typing import IO

from es_smoke.formats.writing.output import Rows
from es_smoke.records import Result

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write(file: IO[bytes], rows: Rows) -> None:
    for data in chain([b'<?xml version="1.0" encoding="UTF-8"?>\n<ROOT>\n'], rows.encoded(_encoded), [b"</ROOT>\n"]):
        file.write(data)


def _encoded(results: list[Result]) -> bytes:
    from xml.sax.saxutils import quoteattr

    records = (f'<RECORD ID={quoteattr(r.id)}>\n<SMOKING STATUS="{r.label}"/>\n</RECORD>\n' for r in results)
    return _NOT_IN_XML.sub("\ufffd", "".join(records)).encode()
