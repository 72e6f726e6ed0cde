"""Choose the separator of a text table, and split its lines."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from gd_core.data.reader.spelling import is_number
from gd_core.errors import DataError

WHITESPACE = " "
CANDIDATES = ("\t", ";", "|", ",", WHITESPACE)  # earlier ones win ties
SAMPLED_CHARACTERS = 300  # of each line
QUOTED_CELL = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"')
BETWEEN_WORDS = re.compile(r"(?<=[^\W\d])[ ,;|]+(?=[^\W\d])")
LONG_CELL = "A quotation mark in row {row} is never closed, or a cell there is far too long."


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'

    def split(self, lines: Iterable[str], first_row: int = 1) -> Iterator[tuple[list[str], int]]:
        """Each row, and how many lines have been used so far: a quoted cell can span several."""
        if self.separator == WHITESPACE:
            lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
        read = partial(csv.reader, delimiter=self.separator, quotechar=self.quote)
        reader, number = read(lines, skipinitialspace=True), first_row
        try:
            for row in reader:
                yield row, reader.line_num
                number += 1
        except csv.Error as error:
            raise DataError(LONG_CELL.format(row=number)) from error


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    import clevercsv

    text = "".join(lines).replace("\0", "")  # clevercsv stops at one
    found = clevercsv.Detector().detect(_sample(text), [separator] if separator else CANDIDATES)
    quote = "'" if found and found.quotechar == "'" and '"' not in text else '"'
    return Dialect(separator or (found and found.delimiter) or ",", quote)


def _sample(text: str) -> str:
    """clevercsv knows no local numbers, padding or runs of spaces, so it is shown none."""
    lines = [line.strip(" ") for line in QUOTED_CELL.sub("0", text).splitlines() if line.strip()]
    lines = [line[:SAMPLED_CHARACTERS] for line in lines[:10] + lines[10:][-20:]]
    lines = [BETWEEN_WORDS.sub("", line) if re.search(r"\d", line) else line for line in lines]
    lines = [_zeroed(line, r"[^\t;|]+") for line in lines]
    # "Sample 1,5" holds a decimal comma only under a header that is parted by spaces.
    has_commas = any(re.fullmatch(r"\D*\w,\S\D*", line) for line in lines)
    if not (has_commas or all(re.fullmatch(r"\D+ \d+,\d+", line) for line in lines)):
        lines = [_zeroed(line, r"[^\s;|]+") for line in lines]
    # Tabs only pad the rows if spaces part some numbers, and both give the same width.
    widths = {len(line.split()) for line in lines if re.search(r"\t|\b0 +0\b", line)}
    if len(widths) == 1 and any(re.search(r"(?<!\S)0 +0(?!\S)", line) for line in lines):
        lines = [line.replace("\t", " ") for line in lines]
    return "\n".join(re.sub(" +", "" if re.search(r"[\t;|,]", row) else " ", row) for row in lines)


def _zeroed(line: str, cell: str) -> str:
    """The line with 0 for each number, unless it is a single cell."""
    if len(re.findall(cell, line)) < 2:
        return line
    return re.sub(cell, lambda found: "0" if is_number(found[0]) else found[0], line)
