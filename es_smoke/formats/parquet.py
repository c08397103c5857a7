"""Parquet, in and out."""

import datetime
from collections.abc import Iterator, Sequence
from typing import IO, Any

import msgspec
from msgspec import inspect

from es_smoke.errors import InputError
from es_smoke.formats.columns import Columns
from es_smoke.formats.output import Rows
from es_smoke.formats.pieces import Batch, Piece

_BATCH_ROWS = 500
_ROW_GROUP_ROWS = 50_000


def read(file: IO[bytes], columns: Columns) -> Iterator[Piece]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        source = ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)  # or a whole row group is held at once
        header = source.schema_arrow.names
        names = {field: header[at] for field, at in columns.require(header).items()}
        first = 1
        for batch in source.iter_batches(_BATCH_ROWS, columns=list(set(names.values())), use_threads=False):
            yield Batch(
                range(first, first + len(batch)), {field: _values(batch[name]) for field, name in names.items()}
            )
            first += len(batch)
    except (pyarrow.ArrowException, OSError, ValueError):
        raise InputError("it is damaged, or is not Parquet. Export it again.") from None


def write(file: IO[bytes], rows: Rows) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    row_type = _arrow_type(inspect.type_info(rows.type))
    schema = pyarrow.schema([*row_type, ("format", pyarrow.int32())])
    with ParquetWriter(file, schema) as writer:
        group = []
        for batch in rows.batches:
            records = msgspec.to_builtins(batch, builtin_types=[datetime.date])
            arrays = [*pyarrow.array(records, row_type).flatten(), [rows.version] * len(batch)]
            group.append(pyarrow.record_batch(arrays, schema=schema))
            if sum(map(len, group)) >= _ROW_GROUP_ROWS:
                writer.write_table(pyarrow.Table.from_batches(group))
                group.clear()
        if group:
            writer.write_table(pyarrow.Table.from_batches(group))


def _values(column: Any) -> Sequence[Any]:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type):
        column = column.cast(pyarrow.date32())  # in the column's own zone
    values: list[Any] = column.to_pylist()
    return values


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
