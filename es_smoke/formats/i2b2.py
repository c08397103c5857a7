"""The XML of the i2b2 2006 smoking challenge, in and out."""

import re
from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import ParseError

from es_smoke.errors import InputError
from es_smoke.formats.columns import Columns
from es_smoke.formats.decoding import utf8_blocks
from es_smoke.formats.output import Rows
from es_smoke.formats.pieces import Piece, from_records

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CONTROLS_TO_SPACES = bytes(32 if code < 32 and code not in b"\t\n\r" else code for code in range(256))


class _Records:
    """A parser target that keeps only each RECORD's attributes, label and text."""

    def __init__(self) -> None:
        self.finished: list[dict[str, Any]] = []
        self._record: dict[str, Any] = {}
        self._text: list[str] | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        named = {name.lower(): value for name, value in attributes.items()}
        match _local(tag):
            case "record":
                self._record = named
            case "smoking":
                self._record["label"] = named.get("status")
            case "text":
                self._text = []

    def data(self, text: str) -> None:
        if self._text is not None:
            self._text.append(text)

    def end(self, tag: str) -> None:
        if _local(tag) == "record":
            self.finished.append(self._record)
        elif _local(tag) == "text" and self._text is not None:
            self._record["text"] = self._record.get("text", "") + "".join(self._text)
            self._text = None


def read(file: IO[bytes], columns: Columns) -> Iterator[Piece]:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser

    records = _Records()
    parser = DefusedXMLParser(target=records, encoding="utf-8")
    count = 0
    try:
        for number, block in enumerate(utf8_blocks(file)):
            # Exporters copy a note's form feeds into XML, which forbids them.
            parser.feed((block if number else block.lstrip()).translate(_CONTROLS_TO_SPACES))
            finished, records.finished = records.finished, []
            yield from_records(range(count + 1, count + 1 + len(finished)), finished, columns, "record")
            count += len(finished)
        parser.close()
    except DefusedXmlException:
        raise InputError("it declares XML entities, which are never expanded. Remove the DOCTYPE.") from None
    except ParseError as error:
        raise InputError(f"the XML is broken at line {error.position[0]}. Mend or export it again.") from None
    yield from_records(range(count + 1, count + 1 + len(records.finished)), records.finished, columns, "record")
    if not count and not records.finished:
        raise InputError("it has no RECORD element. Of XML, only the i2b2 format can be read.")


def write(file: IO[bytes], rows: Rows) -> None:
    from xml.sax.saxutils import quoteattr

    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<ROOT>\n')
    for batch in rows.batches:
        records = (f'<RECORD ID={quoteattr(r.id)}>\n<SMOKING STATUS="{r.label}"/>\n</RECORD>\n' for r in batch)
        file.write(_NOT_IN_XML.sub("\ufffd", "".join(records)).encode())
    file.write(b"</ROOT>\n")


def _local(tag: str) -> str:
    return tag.rpartition("}")[2].lower()
