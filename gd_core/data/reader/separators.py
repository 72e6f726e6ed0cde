"""Choose the separator of a text table, and split its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from gd_core.data.reader.spelling import is_quantity

WHITESPACE = " "
CANDIDATES = ("\t", ";", ",", "|", WHITESPACE)  # earlier ones win ties
JUDGED_LINES = 40
JUDGED_CELLS = 30
SNIFFED_CHARACTERS = 4_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'

    def split(self, lines: list[str]) -> Iterator[tuple[list[str], int]]:
        """Each row, and how many lines have been used so far: a quoted cell can span several."""
        if self.separator == WHITESPACE:
            lines = [line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines]
        reader = csv.reader(
            lines, delimiter=self.separator, quotechar=self.quote, skipinitialspace=True
        )
        return ((row, reader.line_num) for row in reader)


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    """clevercsv proposes. It knows no titles, runs of spaces or local numbers, so a separator
    that gives clearly more regular rows of numbers overrules it."""
    import clevercsv

    lines = [line for line in lines if line.strip()]
    sample = "".join(lines[-JUDGED_LINES:])[:SNIFFED_CHARACTERS]
    sample = sample[: sample.rfind("\n") + 1] or sample
    try:
        proposal = clevercsv.Detector().detect(sample, delimiters=[separator or "", *CANDIDATES])
    except clevercsv.Error:
        proposal = None
    proposed = proposal.delimiter if proposal else None
    quote = "'" if proposal and proposal.quotechar == "'" and '"' not in "".join(lines) else '"'
    if separator is None:
        scores = {
            mark: _score(lines, Dialect(mark, quote)) * (1.1 if mark == proposed else 1)
            for mark in CANDIDATES
        }
        best = max(scores, key=scores.__getitem__)
        separator = best if scores[best] else ","
    return Dialect(separator, quote)


def _score(lines: list[str], dialect: Dialect) -> float:
    try:
        rows = [row for row, _ in dialect.split(lines) if "".join(row).strip()]
    except csv.Error:
        return 0
    has_digits = [row for row in rows if re.search(r"\d", "".join(row))]
    judged = (has_digits or rows)[-JUDGED_LINES:]
    widths = Counter(len(row) for row in judged if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    regular = [row for row in judged if len(row) == width]
    cells = [cell.strip() for row in regular for cell in row[-JUDGED_CELLS:] if cell.strip()]
    numbers = sum(map(is_quantity, cells)) / max(1, len(cells))
    # A cell such as "5;2" shows that the line was cut in the wrong places.
    torn = sum(bool(re.search(r"\d[;|\t]|[;|\t]-?\d|\d,$", c)) for c in cells) / max(1, len(cells))
    has_header = any(
        len(row) == width and not any(re.match(r"\W*\d|.*[;|\t]", cell) for cell in row)
        for row in rows[:JUDGED_LINES]
    )
    score = (count / len(judged)) ** 2 * (numbers + 0.01) * (1 - torn) * (2 if has_header else 1)
    return score * (0.7 if dialect.separator == WHITESPACE else 1)  # text has spaces of its own
