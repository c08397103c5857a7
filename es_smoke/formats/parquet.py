"""Parquet, in and out."""

import datetime
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import IO, Any

import msgspec
from msgspec import Struct, inspect

from es_smoke.errors import InputError
from es_smoke.formats.columns import Columns
from es_smoke.formats.output import Rows
from es_smoke.formats.paths import cell_at
from es_smoke.formats.pieces import Batch, Layout, Piece

_BATCH_ROWS = 500
_ROW_GROUP_ROWS = 50_000


def read(file: IO[bytes], columns: Columns, groups: range | None = None) -> Iterator[Piece]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        # Unbuffered, a whole row group is held at once. In nanoseconds, Spark's 9999-12-31 overflows.
        source = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="ms")
        top = source.schema_arrow.names
        header = top + [
            path for field in source.schema_arrow for path in _paths(field.name, field.type) if path not in top
        ]
        names = {field: header[at] for field, at in columns.require(header if columns.paths else top).items()}
        roots = {name: name if name in top else name.partition(".")[0] for name in names.values()}
        first = 1
        for batch in source.iter_batches(_BATCH_ROWS, groups, list(set(roots.values())), use_threads=False):
            rows = range(first, first := first + len(batch))
            cells = {field: _values(batch, roots[name], name, field) for field, name in names.items()}
            yield Batch(rows, cells, layout=Layout("parquet"))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError):
        raise InputError("it is damaged, or is not Parquet. Export it again.") from None


def row_groups(path: str, least_bytes: int) -> list[range]:
    """Runs of row groups, if there are several and none is too large to be one process's share."""
    from pyarrow import ArrowException
    from pyarrow.parquet import read_metadata

    try:
        with open(path, "rb") as file:
            metadata = read_metadata(file)
    except ArrowException:  # it is gzipped
        return []
    groups = list(map(metadata.row_group, range(metadata.num_row_groups)))
    if len(groups) < 2 or max(group.num_rows for group in groups) > _ROW_GROUP_ROWS:
        return []
    step = 1 + least_bytes // max(group.total_byte_size for group in groups)
    return [range(len(groups))[at : at + step] for at in range(0, len(groups), step)]


def write(file: IO[bytes], rows: Rows) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    batches = rows.encoded(partial(arrow_batch, row_type=rows.type, version=rows.version))
    with ParquetWriter(file, arrow_schema(rows.type)) as writer:
        group = []
        for batch in batches:
            group.append(batch)
            if sum(map(len, group)) >= _ROW_GROUP_ROWS:
                writer.write_table(pyarrow.Table.from_batches(group))
                group.clear()
        if group:
            writer.write_table(pyarrow.Table.from_batches(group))


@cache
def arrow_schema(row_type: type[Struct]) -> Any:
    import pyarrow

    return pyarrow.schema([*_arrow_type(inspect.type_info(row_type)), ("format", pyarrow.int32())])


def arrow_batch(rows: Sequence[object], row_type: type[Struct], version: int) -> Any:
    """A row may also be a dict of some of the fields. The others are then null."""
    import pyarrow

    schema = arrow_schema(row_type)
    records = msgspec.to_builtins(rows, builtin_types=[datetime.date])
    columns = pyarrow.array(records, pyarrow.struct(list(schema)[:-1])).flatten()
    return pyarrow.record_batch([*columns, [version] * len(rows)], schema=schema)


def _paths(name: str, kind: Any) -> list[str]:
    while hasattr(kind, "value_type"):  # a list
        kind = kind.value_type
    fields = map(kind.field, range(kind.num_fields))
    return [path for field in fields for path in _paths(f"{name}.{field.name}", field.type)] or [name]


def _values(batch: Any, root: str, path: str, field: str) -> Sequence[Any]:
    import pyarrow

    column = batch[root]
    if pyarrow.types.is_timestamp(column.type):
        column = column.cast(pyarrow.date32())  # in the column's own zone
    values: list[Any] = column.to_pylist()
    return values if root == path else [cell_at({root: value}, path, field) for value in values]


def _arrow_type(kind: inspect.Type) -> Any:
    import pyarrow

    match kind:
        case inspect.UnionType(types=(optional, _)):
            return _arrow_type(optional)
        case inspect.StructType(fields=fields):
            return pyarrow.struct([(field.name, _arrow_type(field.type)) for field in fields])
        case inspect.ListType(item_type=item) | inspect.VarTupleType(item_type=item):
            return pyarrow.list_(_arrow_type(item))
        case inspect.DictType(value_type=value):
            return pyarrow.map_(pyarrow.string(), _arrow_type(value))
    scalars = {
        inspect.IntType: pyarrow.int64(),
        inspect.FloatType: pyarrow.float64(),
        inspect.DateType: pyarrow.date32(),
    }
    return next((arrow for scalar, arrow in scalars.items() if isinstance(kind, scalar)), pyarrow.string())
