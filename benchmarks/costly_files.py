"""Files that are costly to read: full tables, and small files that make many cells or letters."""

import io
import struct
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, repeat

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from openpyxl.utils import get_column_letter

Row = list[float | str]
WORDS = ["Strongly agree", "Agree", "Neutral", "Disagree"]
# What a column can hold, made from a random number below a million.
KINDS: dict[str, Callable[[int], float | str]] = {
    "n": lambda n: n / 1000,
    "d": lambda n: n % 10,
    "w": lambda n: WORDS[n % 4],
    "i": lambda n: f"id{n}",
    "$": lambda n: f"${n}.5",
    "t": lambda n: f"Remark {n} " + "and so on " * 9,
}
_SHEETS = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def table(kinds: str, cells: int) -> Iterator[Row]:
    """A header, and rows with a column for each letter of `kinds`."""
    yield [f"x{place}" for place in range(len(kinds))]
    makers = [KINDS[kind] for kind in kinds]
    for row in np.random.default_rng(0).integers(10**6, size=(cells // len(kinds), len(kinds))):
        yield [make(n) for make, n in zip(makers, row.tolist(), strict=True)]


def csv(rows: Iterable[Row], separator: str = ",") -> bytes:
    return "".join(separator.join(map(str, row)) + "\n" for row in rows).encode()


def parquet(rows: Iterable[Row]) -> bytes:
    names, *body = rows
    return saved(pa.table(list(map(list, zip(*body, strict=True))), names))


def saved(columns: pa.Table, **how: object) -> bytes:
    pq.write_table(columns, file := io.BytesIO(), **how)
    return file.getvalue()


def zipped(parts: dict[str, Iterable[str]]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=3) as whole:
        for name, pieces in parts.items():
            with io.TextIOWrapper(whole.open(name, "w"), "utf-8") as part:
                part.writelines(pieces)
    return file.getvalue()


def ods_cell(value: float | str, times: int = 1) -> str:
    more = f' table:number-columns-repeated="{times}"' * (times > 1)
    kind = "string" if isinstance(value, str) else "float"
    more += f' office:value-type="{kind}"' + f' office:value="{value}"' * (kind == "float")
    text = f"<text:p>{value}</text:p>"
    return f'<table:table-cell{more} calcext:value-type="{kind}">{text}</table:table-cell>'


def ods_row(cells: str, times: int = 1) -> str:
    more = f' table:number-rows-repeated="{times}"' * (times > 1)
    return f'<table:table-row table:style-name="ro1"{more}>{cells}</table:table-row>'


def ods_rows(rows: Iterable[Row]) -> Iterator[str]:
    return (ods_row("".join(map(ods_cell, row))) for row in rows)


def ods_of(*sheets: Iterable[str]) -> bytes:
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "calcext")
    )
    tables = (
        chain([f'<table:table table:name="S{n}">'], rows, ["</table:table>"])
        for n, rows in enumerate(sheets)
    )
    content = chain(
        [f"<office:document-content {spaces}><office:body><office:spreadsheet>"],
        *tables,
        ["</office:spreadsheet></office:body></office:document-content>"],
    )
    kind = ["application/vnd.oasis.opendocument.spreadsheet"]
    return zipped({"mimetype": kind, "META-INF/manifest.xml": ["<m/>"], "content.xml": content})


def ods(rows: Iterable[Row], end: str = "") -> bytes:
    return ods_of(chain(ods_rows(rows), [end]))


def xlsx_of(
    rows: Iterable[str], texts: Iterable[str] = (), end: str = "", sheets: int = 1
) -> bytes:
    """All its sheets are the same part."""
    names = (f'<sheet name="S{n}" sheetId="{n + 1}" r:id="a"/>' for n in range(sheets))
    book = f'<workbook xmlns="{_SHEETS}" xmlns:r="{_LINKS}"><sheets>{"".join(names)}</sheets>'
    link = '<Relationships><Relationship Id="a" Type="{}/{}" Target="{}"/></Relationships>'.format
    sheet = chain(["<worksheet><sheetData>"], rows, [f"</sheetData>{end}</worksheet>"])

    def shared() -> Iterator[str]:  # once the rows have been made
        yield from chain(["<sst>"], (f"<si><t>{text}</t></si>" for text in texts), ["</sst>"])

    return zipped(
        {
            "_rels/.rels": [link(_LINKS, "officeDocument", "xl/workbook.xml")],
            "xl/workbook.xml": [book, "</workbook>"],
            "xl/_rels/workbook.xml.rels": [link(_LINKS, "worksheet", "worksheets/sheet1.xml")],
            "xl/worksheets/sheet1.xml": sheet,
            "xl/sharedStrings.xml": shared(),
        }
    )


def xlsx(rows: Iterable[Row], last: str = "", end: str = "", sheets: int = 1) -> bytes:
    texts: dict[str, int] = {}

    def cell(row: int, place: int, value: float | str) -> str:
        kind = ' t="s"' * isinstance(value, str)
        stored = texts.setdefault(value, len(texts)) if isinstance(value, str) else value
        return f'<c r="{get_column_letter(place)}{row}"{kind}><v>{stored}</v></c>'

    lines = (
        f'<row r="{n}">{"".join(cell(n, *one) for one in enumerate(row, 1))}</row>'
        for n, row in enumerate(rows, 1)
    )
    return xlsx_of(chain(lines, [last]), texts, end, sheets)


def _record(kind: int, body: bytes = b"") -> bytes:
    return struct.pack("<HH", kind, len(body)) + body


def xls_of(cells: Iterable[bytes], text: str = "a", sheets: int = 1) -> bytes:
    """Excel 97's records, without the container. All its sheets are the same ones."""
    start = partial(struct.pack, "<HH12x", 0x600)
    shared = _record(0xFC, struct.pack("<IIHB", 1, 1, len(text), 0) + text.encode())
    head = _record(0x809, start(5)) + _record(0x31, bytes(16)) + _record(0xE0, bytes(20)) + shared
    place = len(head) + 17 * sheets + 4
    names = [_record(0x85, struct.pack("<IHH", place, 0, 5) + b"%05d" % n) for n in range(sheets)]
    return b"".join([head, *names, _record(10), _record(0x809, start(16)), *cells, _record(10)])


def xls_numbers(row: int, first: int, count: int) -> bytes:
    values = (struct.pack("<HI", 0, (row * 7919 + n * n) % 997 << 2 | 2) for n in range(count))
    ends = struct.pack("<HH", row, first), struct.pack("<H", first + count - 1)
    return _record(0xBD, b"".join(values).join(ends))


def full_tables(cells: int) -> dict[str, Callable[[], bytes]]:
    """Tables that fill a limit of this many cells. Each must be read."""

    def made(save: Callable[[Iterable[Row]], bytes], kinds: str) -> bytes:
        return save(table(kinds, cells))

    shapes = {"numbers": "n" * 20, "mixed": "iwwwd$" + "n" * 14, "three columns": "nnn"}
    files: dict[str, Callable[[], bytes]] = {
        f"{save.__name__}, {shape}": partial(made, save, kinds)
        for save in (csv, parquet, xlsx, ods)
        for shape, kinds in shapes.items()
    }
    return files | {
        "csv, one column": partial(made, csv, "n"),
        "csv, digits": partial(made, csv, "d" * 20),
        "csv, wide": partial(made, csv, "n" * (cells // 1_000)),
        "csv, long remarks": lambda: csv(table("nt", cells // 6)),
        "csv, a footer": lambda: csv([*table("n" * 20, cells - 20), ["Source: a survey"]]),
        "csv, spaces": lambda: csv(table("nn", cells), " "),
        "csv, Windows-1252": lambda: made(csv, "$nn").replace(b"$", b"\x80"),
        "csv, identifiers": partial(made, csv, "in"),
        "csv, accents": lambda: made(csv, "idd").replace(b"id", "e\u0301".encode()),
        "csv, decimal commas": lambda: csv(table("nn", cells), ";").replace(b".", b","),
        "csv, UTF-16": lambda: made(csv, "dddn").decode().encode("utf-16"),
        "parquet, one column": partial(made, parquet, "n"),
        "xlsx, a survey": partial(made, xlsx, "w" * 15 + "d" * 5),
        "xls, numbers": lambda: xls_of(xls_numbers(row, 0, 50) for row in range(cells // 50)),
        "ods, repeated rows": lambda: ods(
            [], ods_row(ods_cell(1, 10) + ods_cell(2, 10), cells // 20)
        ),
    }


def swelling_files(cells: int) -> dict[str, Callable[[], bytes]]:
    """Files within the limit on bytes that make far more. Each is read or refused."""
    rows, long, small = cells // 20, "a" * 8_000, list(table("nn", 10))
    block = ods_row(ods_cell(1, 20), rows - 1)
    same_text = '<row><c><v>1</v></c><c t="s"><v>0</v></c></row>'
    merge = f'<mergeCells><mergeCell ref="B2:T{rows}"/></mergeCells>'
    corner = f'<row r="{rows}"><c r="T{rows}"><v>1</v></c></row>'
    far = '<row r="1000000"><c r="XFD1000000"><v>1</v></c></row>'
    labels = (_record(0xFD, struct.pack("<HHHI", n // 4, n % 4, 0, 0)) for n in range(rows))
    levels = pa.DictionaryArray.from_arrays(np.zeros(cells // 2, "int32"), ["a" * 70])
    ones = np.ones(cells // 2)
    names = csv(table("n" * 10_000, 0))

    def full() -> Iterator[Row]:
        return table("n" * 20, cells - 100)

    return {
        "ods, two full sheets": lambda: ods_of([block], [block]),
        "ods, many sheets": lambda: ods_of(*repeat([ods_row(ods_cell(1, 2), 2)], rows)),
        "ods, a row too many": lambda: ods(table("n" * 20, cells + 40)),
        "ods, repeats at the end": lambda: ods(full(), block),
        "ods, a far cell at the end": lambda: ods(
            full(),
            ods_row('<table:table-cell table:number-columns-repeated="900"/>' + ods_cell(1)),
        ),
        "ods, repeated text": lambda: ods(small, ods_row(ods_cell(1) + ods_cell(long), rows)),
        "ods, repeated words": lambda: ods([], ods_row(ods_cell(1) + ods_cell("é" * 9, 19), rows)),
        "ods, spaces": lambda: ods([*small, [1, 'a<text:s text:c="2000000000"/>']]),
        "ods, empty cells": lambda: ods(
            small, ods_row("<table:table-cell/>" * 1000) * (rows // 50)
        ),
        "xlsx, a row too many": lambda: xlsx(table("n" * 20, cells + 40)),
        "xlsx, a far cell at the end": lambda: xlsx(full(), far),
        "xlsx, a far cell within the limit": lambda: xlsx(small, corner),
        "xlsx, shared text": lambda: xlsx_of(repeat(same_text, rows), [long]),
        "xlsx, unused texts": lambda: xlsx_of([same_text], repeat("a", 2 * cells)),
        "xlsx, merged text": lambda: xlsx([["x", "y"], [1, long]], corner, merge),
        "xlsx, many sheets": lambda: xlsx(small, corner, sheets=900),
        "xls, a far column": lambda: xls_of(xls_numbers(row, 255, 1) for row in range(65_000)),
        "xls, shared text": lambda: xls_of(labels, long),
        "xls, many sheets": lambda: xls_of([xls_numbers(cells // 300, 255, 1)], sheets=900),
        "parquet, runs": lambda: saved(pa.table({"x": np.ones(4 * cells, "int8")})),
        "parquet, a dictionary": lambda: saved(pa.table({"x": ones, "y": levels})),
        "parquet, times": lambda: saved(pa.table({"x": ones, "y": ones.astype("datetime64[ns]")})),
        "parquet, many groups": lambda: saved(pa.table({"x": ones[: rows // 3]}), row_group_size=1),
        "parquet, prefixes": lambda: saved(
            pa.table({"x": ones[: rows // 3], "y": [long] * (rows // 3)}),
            use_dictionary=False,
            column_encoding={"y": "DELTA_BYTE_ARRAY"},
        ),
        "csv, one column of prices": lambda: csv(table("$", cells)),
        "csv, very wide": lambda: csv(table("n" * (cells // 200), cells)),
        "csv, commas": lambda: b"x,y\n1,2\n" + (b"," * 99 + b"\n") * (cells // 10),
        "csv, a wide first row": lambda: b"12," * (cells // 5) + b"\n1,2\n",
        "csv, a wide last row": lambda: csv(table("nn", 1_000)) + b"12," * 3 * cells,
        "csv, wide rows": lambda: b"1\n" * 400 + (b"12," * 9_000 + b"\n") * (cells // 3_000),
        "csv, a wide header": lambda: names + b"1,2\n" * rows,
        "csv, empty lines first": lambda: b"\n" * (cells // 2) + csv(small),
        "csv, empty lines": lambda: csv(small) + b"\n\r" * (cells // 2 - 9) + b"1,2",
        "csv, words as rows": lambda: csv(table("nn", 1_000)) + b"1,2\na,b\n" * (cells // 5),
    }
