"""Read a table from delimited text, saved or typed."""

import csv
import re
from dataclasses import replace
from mmap import mmap

from gd_core.data.reader.alignment import check_quotes, usual_width, with_short_rows
from gd_core.data.reader.assembly import assemble, assemble_across
from gd_core.data.reader.blocks import UNCLOSED_QUOTE, Splitter
from gd_core.data.reader.cells import PLAIN_NUMBER
from gd_core.data.reader.decoding import to_utf8
from gd_core.data.reader.decoration import without_decoration
from gd_core.data.reader.layout import HEAD_ROWS, Layout, find_layout, listed_names
from gd_core.data.reader.options import Options
from gd_core.data.reader.phrases import counted
from gd_core.data.reader.separators import WHITESPACE, Dialect, find_dialect
from gd_core.data.reader.spelling import decimal_votes, is_number, is_word
from gd_core.data.table import Reading, Table
from gd_core.errors import DataError

HEAD_BYTES = 2_000_000
TYPED_BYTES = 200_000  # larger text was written by a program
MARKUP = re.compile(rb'\s*(<(!doctype|html|\?xml|table|head|body)|\{\s*"|\[\s*\{|\{\\rtf)', re.I)
SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def read_text(data: bytes | mmap, options: Options) -> Table:
    training = options.training
    likely = training.reading.encoding if training else None
    data, encoding = to_utf8(data, options.encoding, likely)
    if MARKUP.match(data):
        raise DataError("The file holds HTML, XML or JSON, not a table. Save it as CSV or xlsx.")
    separator = options.separator
    if declared := SEPARATOR_LINE.match(data):
        options = replace(options, separator=separator or declared[1].decode("latin-1"))
        separator, data = options.separator, data[declared.end() :]
    if len(data) <= TYPED_BYTES:
        data = without_decoration(data[:].decode()).encode()
    raw_lines = _head_lines(data, HEAD_ROWS + (options.header_row or 0))
    lines = [line.decode() for line in raw_lines]
    if not "".join(lines).strip():
        raise DataError("The file is empty.")
    if training and not separator:
        separator = training.separator(lines)
    dialect = find_dialect(lines[max(0, (options.header_row or 0) - 1) :], separator)
    try:
        split = list(dialect.split(lines))
    except csv.Error as error:
        raise DataError(
            "A cell is far too long: a quotation mark is never closed, or this is not a table."
        ) from error
    head = [[cell.strip() for cell in row] for row, _ in split]
    options.limits.check_cells(1, max(map(len, head)))
    reading = Reading("text", dialect.separator, header_row=0, encoding=encoding)
    if len(lines) < HEAD_ROWS and (table := assemble_across(head, reading, options)):
        return table

    layout = training.layout(head) if training else find_layout(head, options.header_row)
    lines_used = [0, *(used for _, used in split)]
    if layout.body_start == len(head) and "".join(lines).count(dialect.quote) % 2:
        raise DataError(UNCLOSED_QUOTE.format(row=len(head)))
    body = head[layout.body_start :]
    if dialect.separator == WHITESPACE and options.header_row is None and not training:
        layout = listed_names(head, layout, usual_width(body))
    if layout.names:
        line = lines[lines_used[layout.header_row - 1]]
        fitted = _fit_names(layout, line, body, dialect)
        if fitted.names or not (training and training.is_named_in(layout.names)):
            layout = fitted
    width = max(map(len, [layout.names, [""], *body]))
    plain = _plain_columns(body, dialect, options) if len(data) > TYPED_BYTES else frozenset()
    if options.keep_written or not set(options.categories) <= set(layout.names):
        plain = frozenset()  # pandas would lose the spelling
    columns = Splitter(
        data,
        sum(map(len, raw_lines[: lines_used[layout.body_start]])),
        layout.body_start + 1,
        dialect,
        width,
        plain - {place for place, name in enumerate(layout.names) if name in options.categories},
        options,
    ).columns()
    most_cells = len(layout.names) or usual_width(body) or 1
    check_quotes(columns, layout.body_start + 1, dialect, most_cells)
    layout = with_short_rows(replace(layout, width=most_cells), columns, head, dialect)
    if encoding == "cp1252" and options.encoding is None:
        layout.notes.append(
            "The text was read as Windows-1252. If letters look wrong, set the encoding."
        )
    reading = replace(reading, header_row=layout.header_row)
    return assemble(columns, layout, reading, options)


def _head_lines(data: bytes | mmap, count: int) -> list[bytes]:
    lines = data[:HEAD_BYTES].splitlines(keepends=True)
    if len(data) > HEAD_BYTES:
        lines.pop()  # it is cut short
        if not lines:
            raise DataError("The first line is megabytes long, so this is not a table.")
    blank = next((index for index, line in enumerate(lines) if line.strip()), 0)
    return lines[: blank + count]


def _fit_names(layout: Layout, line: str, body: list[list[str]], dialect: Dialect) -> Layout:
    """Match the header to the rows where their lengths differ for a known reason."""
    names, width = layout.names, usual_width(body)
    is_labelled = names[0] == "#" or (names[0].endswith(":") and dialect.separator == WHITESPACE)
    if is_labelled and len(names) == width + 1:  # as in "# x y" or "Data: x y"
        names = names[1:]
    elif re.fullmatch(r"# \S+", names[0]):
        names = [names[0][2:], *names[1:]]
    if dialect.separator == WHITESPACE and len(names) > width > 0:
        line = line.strip().removeprefix("#").strip()
        for spaces in (r"\s{2,}|\t", r"\s+(?![(\[]|[^(\[]*[)\]])"):
            if len(regrouped := re.split(spaces, line)) == width:
                return replace(layout, names=regrouped)
        if all(len(row) < len(names) for row in body):
            note = (
                f"Row {layout.header_row} has {len(names)} words for {counted(width, 'column')}, "
                "so it was skipped and the columns were given names. Put quotes around names "
                "that hold spaces."
            )
            return replace(layout, header_row=0, names=[], notes=[*layout.notes, note])
    rows = [row for row in body if len(row) == width]
    if len(names) == width - 1 and 2 * sum(bool(row[-1]) for row in rows) > len(rows):
        labels = [row[0] for row in rows]
        counts_up = labels[1:] and all(map(str.isdigit, labels)) and labels[0] in ("0", "1")
        if len(set(labels)) == len(labels) and (counts_up or all(map(is_word, labels))):
            names = ["", *names]  # R gives the row names no header cell
            layout.notes.append("The header is one name short, so rows start with their label.")
    return replace(layout, names=names)


def _plain_columns(body: list[list[str]], dialect: Dialect, options: Options) -> frozenset[int]:
    """The columns whose first cells are ordinary numbers that can be read in one way only."""
    if options.decimal == ",":
        return frozenset()
    plain, is_plain = set(), re.compile(PLAIN_NUMBER["."], re.ASCII).match
    has_point = False
    for place in range(usual_width(body)):
        cells = [row[place] for row in body if place < len(row) and row[place]]
        if all(map(is_plain, cells)):
            plain.add(place)
            has_point = has_point or decimal_votes(cells[:50])[0]["."] > 0
        elif any("," in cell and is_number(cell) for cell in cells) and not has_point:
            return frozenset()
    is_ambiguous = not has_point and any("." in c and is_plain(c) for row in body for c in row)
    is_settled = options.decimal or dialect.separator == ","
    return frozenset() if is_ambiguous and not is_settled else frozenset(plain)
