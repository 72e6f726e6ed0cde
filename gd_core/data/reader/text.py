"""Read a table from delimited text, saved or typed."""

import re
from collections import Counter
from dataclasses import replace
from itertools import zip_longest
from mmap import mmap

import numpy as np

from gd_core.data.reader.assembly import assemble, assemble_across
from gd_core.data.reader.cells import PLAIN_NUMBER, VOTING_CELLS, Cells
from gd_core.data.reader.decoding import to_utf8
from gd_core.data.reader.layout import HEAD_ROWS, Layout, listed_names
from gd_core.data.reader.options import Options
from gd_core.data.reader.separators import WHITESPACE, Dialect, find_dialect
from gd_core.data.reader.spelling import decimal_votes, is_number, is_word
from gd_core.data.reader.splitting import UNCLOSED_QUOTE, Splitter
from gd_core.data.reader.typed_text import without_decoration
from gd_core.data.table import Reading, Table
from gd_core.errors import DataError
from gd_core.phrases import counted

HEAD_BYTES = 2_000_000
TYPED_BYTES = 200_000  # larger text was written by a program
MARKUP = re.compile(rb'\s*(<(!doctype|html|\?xml|table|head|body)|\{\s*"|\[\s*\{|\{\\rtf)', re.I)
SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


def read_text(data: bytes | mmap, options: Options) -> Table:
    training = options.training
    likely = training.reading.encoding if training else None
    data, encoding = to_utf8(data, options.encoding, likely, options.limits)
    if MARKUP.match(data):
        raise DataError("The file holds HTML, XML or JSON, not a table. Save it as CSV or xlsx.")
    if declared := SEPARATOR_LINE.match(data):
        options = replace(options, separator=options.separator or declared[1].decode("latin-1"))
        options.limits.reserve(len(data))
        data = data[declared.end() :]
    start = data[:HEAD_BYTES]
    options.limits.reserve(4 * len(start) + 50 * (start.count(b"\n") + start.count(b"\r")))
    if len(data) <= TYPED_BYTES:
        data = without_decoration(data[:].decode()).encode()
    lines = _head_lines(data, HEAD_ROWS + options.rows_above)
    options.limits.reserve(50 * sum(map(len, lines)) + 400 * len(lines))
    separator = options.separator or (training.separator(lines) if training else None)
    dialect = find_dialect(lines[max(0, options.rows_above - 1) :], separator)
    head, lines_used = [], [0]
    for row, used in dialect.split(lines):
        options.limits.check_cells(1, len(row))
        head.append([cell.strip() for cell in row])
        lines_used.append(used)
    top = next((n for n, row in enumerate(head) if any(map(is_number, row))), 0)
    line = lines[lines_used[top - 1]] if top and len(head[top - 1]) < len(head[top]) else ""
    # A header may be typed over pasted rows. One sentence with a capital is a title.
    if dialect.separator == "\t" and (line != line.capitalize() or "  " in line):
        head[top - 1] = _spaced_names(line, len(head[top])) or head[top - 1]
    reading = Reading("text", dialect.separator, encoding=encoding)
    if table := assemble_across(head, reading, options):
        return table

    layout = options.layout(head)
    if layout.body_start == len(head) and "".join(lines).count(dialect.quote) % 2:
        raise DataError(UNCLOSED_QUOTE.format(row=len(head)))
    body, is_spaced = head[layout.body_start :], dialect.separator == WHITESPACE
    widths = Counter(len(row) for row in body if any(row))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    if is_spaced and options.header_row is None and not training:
        layout = listed_names(head, layout, width)
    if layout.names:
        line = lines[lines_used[layout.header_row - 1]]
        fitted = _fit_names(layout, line, body, width, is_spaced)
        if fitted.names or not (training and training.is_named_in(layout.names)):
            layout = fitted
    is_large = len(data) > TYPED_BYTES
    plain = _plain_columns(body, layout.names, dialect, options) if is_large else set()
    above = len("".join(lines[: lines_used[layout.body_start]]).encode())
    splitter = Splitter(data, above, layout.body_start + 1, dialect, width or 1, plain, options)
    columns, lengths = splitter.split()
    width = len(columns) if options.is_verbatim else layout.end or len(layout.names) or width or 1
    layout = replace(layout, width=width, lengths=lengths)
    options.limits.check_cells(len(lengths), width)  # the header may be longer than any row
    options.limits.reserve(max(width - len(columns), 0) * (10 * len(lengths) + 1_000))
    columns += [Cells(np.full(len(lengths), np.nan)) for _ in range(len(columns), width)]
    _check_quotes(columns, layout, dialect)
    if layout.names and not is_spaced:
        layout = replace(layout, may_end_early=_may_end_early(layout, head))
    if encoding == "cp1252" and options.encoding is None:
        layout.notes.append("It was read as Windows-1252. If letters look wrong, set the encoding.")
    return assemble(columns, layout, reading, options)


def _head_lines(data: bytes | mmap, count: int) -> list[str]:
    lines = data[:HEAD_BYTES].splitlines(keepends=True)
    if len(data) > HEAD_BYTES:
        lines.pop()  # it is cut short
        if not lines:
            raise DataError("The first line is megabytes long, so this is not a table.")
    blank = next((n for n, line in enumerate(lines) if line.decode().strip()), None)
    if blank is None:
        raise DataError("The file is empty.")
    return [line.decode() for line in lines[: blank + count]]


def _spaced_names(line: str, width: int) -> list[str] | None:
    line = line.strip().removeprefix("#").strip()
    ways = (re.split(gap, line) for gap in (r"\s{2,}|\t", r"\s+(?![(\[]|[^(\[]*[)\]])"))
    return next((names for names in ways if len(names) == width), None)


def _fit_names(
    layout: Layout, line: str, body: list[list[str]], width: int, is_spaced: bool
) -> Layout:
    """Match the header to the rows where their lengths differ for a known reason."""
    names = layout.names
    is_labelled = names[0] == "#" or (names[0].endswith(":") and is_spaced)
    if is_labelled and len(names) == width + 1:  # as in "# x y" or "Data: x y"
        names = names[1:]
    elif re.fullmatch(r"# \S+", names[0]):
        names = [names[0][2:], *names[1:]]
    if is_spaced and len(names) > width > 0:
        if regrouped := _spaced_names(line, width):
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


def _plain_columns(
    body: list[list[str]], names: list[str], dialect: Dialect, options: Options
) -> set[int]:
    """The columns whose first cells are ordinary numbers that can be read in one way only."""
    marked = [cell for row in body for cell in row if "." in cell or "," in cell]
    votes, ambiguous = decimal_votes(marked[:VOTING_CELLS])
    is_settled = votes or not ambiguous or options.decimal or dialect.separator == ","
    needs_spelling = options.keep_written or not set(options.categories) <= set(names)
    if options.decimal == "," or votes[","] or needs_spelling or not is_settled:
        return set()
    is_plain = re.compile(PLAIN_NUMBER["."], re.ASCII).match
    columns = enumerate(zip_longest(*body))
    plain = {place for place, cells in columns if all(map(is_plain, filter(None, cells)))}
    return plain - {place for place, name in enumerate(names) if name in options.categories}


def _check_quotes(columns: list[Cells], layout: Layout, dialect: Dialect) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    mark, number = f"\\x{ord(dialect.separator):02x}", r" ?-?\d[\d.,]*"
    row_break = rf"{mark}{number}{mark}?[\r\n]|[\r\n]([^\r\n]*{mark})?{number}{mark}\S"
    if dialect.separator == WHITESPACE or layout.width == 1:
        row_break = r"\d\s*[\r\n]"
    for column in columns:
        if len(rows := np.flatnonzero(column.matches(row_break))):
            raise DataError(UNCLOSED_QUOTE.format(row=layout.body_start + 1 + rows[0]))


def _may_end_early(layout: Layout, head: list[list[str]]) -> bool:
    """A header shows which cells were left off, unless it spans lines as the records do."""
    body = head[layout.body_start :]
    widths = [len(row) for row in body if any(row)][:12]
    named = sum(len(row) for row in head[layout.header_row - 1 : layout.body_start] if any(row))
    wraps = any(widths[n:] == widths[:-n] != [] and sum(widths[:n]) == named for n in (2, 3, 4))
    # Nor does it speak for most of the rows if they start anew below a gap.
    gap = max((n for n, row in enumerate(body[:-1]) if not any(row)), default=0)
    is_cut = 0 < gap < len(body) / 2 and max(map(len, body[gap:])) < max(map(len, body))
    return not (wraps or is_cut)
