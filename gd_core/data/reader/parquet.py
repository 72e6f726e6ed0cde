"""Read a table from a Parquet file."""

from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from gd_core.data.limits import Limits
from gd_core.data.reader.assembly import assemble
from gd_core.data.reader.cells import TEXT, Cells
from gd_core.data.reader.layout import Layout
from gd_core.data.reader.options import Options
from gd_core.data.table import Reading, Table
from gd_core.errors import DataError
from gd_core.phrases import columns_named

UNPACKED_BYTES_PER_CELL = 40


def read_parquet(data: bytes, options: Options) -> Table:
    limits = options.limits
    try:
        limits.reserve(30 * min(int.from_bytes(data[-8:-4], "little"), len(data)))  # its footer
        metadata = pq.read_metadata(pa.BufferReader(data))
        groups = [metadata.row_group(n) for n in range(metadata.num_row_groups)]
        rows = max(metadata.num_rows, sum(max(group.num_rows, 0) for group in groups))
        limits.check_cells(rows, metadata.num_columns)
        _check_bytes(unpacked := sum(max(group.total_byte_size, 0) for group in groups), limits)
        schema = metadata.schema.to_arrow_schema()
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        fields = [field for field in schema if not _is_unnamed_index(field.name)]
        fields.sort(key=lambda field: field.name not in index)  # pandas stores an index last
        flat = [field.name for field in fields if _is_flat(field.type)]
        deltas = _delta_columns(groups)
        # As dictionaries, long repeated text can be measured before it is spelt out.
        whole = [name for name in dict.fromkeys(flat) if name not in deltas]
        file = pq.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=whole)
        limits.reserve(3 * unpacked + (25 * rows + 2_000 * len(groups)) * metadata.num_columns)
        stored = file.read(whole, use_threads=False)
        for place, name in enumerate(dict.fromkeys(flat)):
            if name in deltas:
                stored = stored.add_column(
                    place, name, _spelt_out(file, name, deltas[name], limits)
                )
                limits.check_text(sum(map(_text_bytes, stored.columns)))
        for span in index:  # evenly spaced numbers, such as years, are stored as a range only
            if isinstance(span, dict) and not _is_unnamed_index(span["name"]):
                values = range(span["start"], span["stop"], span["step"])
                if len(values) == metadata.num_rows:
                    stored = stored.add_column(0, str(span["name"]), pa.array(values))
        limits.check_text(sum(map(_text_bytes, stored.columns)))
        options.progress(0.5)
        names, columns = stored.column_names, [_column(v, options) for v in stored.columns]
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise DataError("The Parquet file is damaged or incomplete and cannot be read.") from error
    del stored
    notes = []
    if others := [field.name for field in fields if not _is_flat(field.type)]:
        notes.append(f"Left out {columns_named(others)}: cells there hold lists, records or bytes.")
    if not columns:
        raise DataError("The Parquet file has no column of numbers.")
    return assemble(columns, Layout(0, names, 0, notes), Reading("parquet"), options)


def _is_unnamed_index(name: object) -> bool:
    return name is None or str(name).startswith(("__index_level_", "__null_dask_index__"))


def _is_flat(kind: pa.DataType) -> bool:
    is_bytes = "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType)
    return not (pa.types.is_nested(kind) or is_bytes)


def _check_bytes(size: int, limits: Limits) -> None:
    if size > UNPACKED_BYTES_PER_CELL * limits.cells:
        past = f"past what the limit of {limits.cells:,} cells allows"
        raise DataError(f"The Parquet file unpacks to {size // 2**20:,} MB, which is {past}.")


def _delta_columns(groups: list[pq.RowGroupMetaData]) -> dict[str, int]:
    """Text that Arrow cannot give as a dictionary, and the most bytes that one cell could have."""
    longest: dict[str, int] = {}
    for chunk in (group.column(n) for group in groups for n in range(group.num_columns)):
        if {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"} & set(chunk.encodings):
            name = chunk.path_in_schema
            longest[name] = max(longest.get(name, 1), chunk.total_uncompressed_size)
    return longest


def _spelt_out(file: pq.ParquetFile, name: str, longest: int, limits: Limits) -> pa.ChunkedArray:
    """A few cells at a time, since each may repeat the one before at no cost to the file."""
    room = 5 * min(file.metadata.num_rows * longest, limits.file_bytes)
    batches = file.iter_batches(1 + limits.file_bytes // longest, columns=[name], use_threads=False)
    parts, size = list[pa.Array](), 0
    while True:
        limits.reserve(room)
        some = []
        for batch in islice(batches, 2_000):
            some.append(batch.column(0))
            limits.check_text(size := size + some[-1].nbytes)
        if not some:
            return pa.chunked_array(parts, file.schema_arrow.field(name).type)
        parts.append(pa.concat_arrays(some))


def _text_bytes(values: pa.ChunkedArray) -> int:
    if "string" not in str(values.type):
        return 0
    if not pa.types.is_dictionary(values.type):
        return int(values.nbytes)
    return sum(
        pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0
        for chunk in values.chunks
    )


def _column(values: pa.ChunkedArray, options: Options) -> Cells:
    kind = values.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        options.limits.reserve(30 * len(values))
        is_kept = (options.keep_written or options.categories) and kind != pa.float64()
        numbers = np.array(values.cast(pa.float64(), safe=False).to_numpy())
        return Cells(numbers, stored=values.combine_chunks() if is_kept else None)
    if pa.types.is_timestamp(kind):
        values = values.cast(pa.timestamp(kind.unit))  # UTC needs no table of time zones
    # Dates and decimals are spelt with at most four letters for each byte.
    letters = _text_bytes(values) or 4 * values.nbytes
    options.limits.reserve(40 * len(values) + 3 * letters)
    return Cells.from_text(values.cast(TEXT).combine_chunks())
