"""The options that say how to read notes."""

from typing import Annotated, Literal

from typer import Option

from es_smoke.cli.shared_options import option_group
from es_smoke.formats import ReadOptions
from es_smoke.formats.decoding import decode
from es_smoke.records import DateOrder, Note

PANEL = "Input files"

InputFormat = Annotated[
    Literal["text", "html", "rtf", "docx", "pdf", "jsonl", "csv", "xml", "hl7", "rpdr", "xlsx", "parquet"] | None,
    Option(help="For files whose name and first lines do not show it.", rich_help_panel=PANEL),
]
Order = Annotated[DateOrder | None, Option(help="How to read a date such as 03/04/2024.", rich_help_panel=PANEL)]


def _read_options(
    input_format: InputFormat = None,
    text_column: Annotated[str | None, Option(help="The column of note text.", rich_help_panel=PANEL)] = None,
    id_column: Annotated[str | None, Option(help="The column of note ids.", rich_help_panel=PANEL)] = None,
    patient_column: Annotated[str | None, Option(help="The column of patient ids.", rich_help_panel=PANEL)] = None,
    date_column: Annotated[str | None, Option(help="The column of note dates.", rich_help_panel=PANEL)] = None,
    label_column: Annotated[str | None, Option(help="The column of labels, if any.", rich_help_panel=PANEL)] = None,
    line_column: Annotated[
        str | None, Option(help="The column that numbers the rows of a split note.", rich_help_panel=PANEL)
    ] = None,
    date_order: Order = None,
) -> ReadOptions:
    columns = text_column, id_column, patient_column, date_column, label_column
    return ReadOptions(input_format, *columns, date_order, line_column)


with_read_options = option_group("read_options", _read_options)


def typed_note(text: str) -> Note:
    """The note that --text gives. A shell passes on bytes in any encoding."""
    return Note(decode(text.encode(errors="surrogateescape")))
