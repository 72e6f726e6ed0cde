"""Turn columns of raw cells into numbers, under the decimal mark that their cells show."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gd_core.arrays import Bools, Floats, Ints
from gd_core.data.reader import spelling
from gd_core.data.reader.options import Options
from gd_core.data.table import Reading, Spelling
from gd_core.phrases import quoted

TEXT = pa.large_string()
VOTING_CELLS, BATCH_CELLS = 200, 20_000
MULTIPLIERS = ("k", "m", "b", "bn", "mn", "million", "billion")
PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\0\u200b\ufeff"
PLAIN_NUMBER = {
    ".": r"^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$",
    ",": r"^-?\d+(,\d+)?([eE][-+]?\d+)?$",
}
# A cheap sieve, so that names and sentences never reach the cell-by-cell reading.
MAYBE_NUMBER = r"^\PN{0,6}\pN[^\pL/:]*([eED]\PL+)?\PN{0,20}[23²³]?$|(?i)^.?(inf|infinity|∞)$"
SCORE = r"^(\d+[.,]?\d*)((?: ?/ ?| out of )(\d{1,3})(?:[.,]0+)?)$"


@dataclass(eq=False)
class Cells:
    """One column. A cell holds a number, text, both (a number as it was spelt) or nothing."""

    numbers: Floats
    text: pa.Array | None = None  # null where there is none
    stored: pa.Array | None = None  # the file's own numbers, where `numbers` has lost some
    spelling: Spelling = field(default_factory=Spelling)
    has_levels: bool = False  # such as 1, 2, 3 and 4+
    why_text: str | None = None  # the remark to make if the column is not read as numbers
    remarks: list[str] = field(default_factory=list)  # each completes "In column A, …"

    def __post_init__(self) -> None:
        self.is_number: Bools = ~np.isnan(self.numbers)
        self.is_filled = self.is_number
        nowhere: Bools = np.zeros(len(self.numbers), dtype=bool)
        self.is_word = self.is_percent = self.marked_missing = nowhere  # by the caller's markers
        self._distinct = self._places = None
        if (text := self.text) is not None:
            # A long column of a few categories is tested once a category, not once a cell.
            if len(text) >= 5_000 and len(text[:1_000].unique()) <= 300:
                text, self._places = (coded := text.dictionary_encode()).dictionary, coded.indices
            text = pc.utf8_trim(text, PADDING)
            is_blank = pc.equal(text, "")
            self._distinct = pc.if_else(is_blank, None, text) if is_blank.true_count else text
            self.text = self._spread(self._distinct)
            self.is_filled = self.is_number | as_mask(self.text.is_valid())

    @classmethod
    def from_text(cls, cells: Sequence[str] | pa.Array) -> "Cells":
        text = cells.cast(TEXT) if isinstance(cells, pa.Array) else pa.array(cells, TEXT)
        return cls(np.full(len(text), np.nan), text)

    @property
    def room(self) -> int:
        """The bytes that one step of work on this column may take."""
        rows = len(self.numbers)
        return 20 * rows if self.text is None else 20 * rows + 2 * self.text.nbytes

    def spelt(self, row: int) -> str:
        if self.text is not None and (text := self.text[int(row)].as_py()):
            return str(text)
        return f"{self.numbers[row]:.15g}" if self.is_number[row] else ""

    def written(self) -> pa.Array:
        """Every cell as text, null where blank. A stored 4.0 is "4"."""
        text = pa.nulls(len(self.numbers), TEXT) if self.text is None else self.text
        if self.stored is not None:
            return pc.if_else(self.is_filled, self.stored.cast(TEXT), text)
        if not (bare := self.is_number & as_mask(text.is_null())).any():
            return text
        numbers, is_percent = self.numbers[bare], self.is_percent[bare]
        digits = [_spelt(numbers[some], is_percent[some]) for some in _batches(len(numbers))]
        return pc.replace_with_mask(text, bare, pa.concat_arrays(digits))

    def matches(self, pattern: str) -> Bools:
        return self._where(lambda text: pc.match_substring_regex(text, pattern))

    def is_among(self, lower_case: frozenset[str]) -> Bools:
        choices = pa.array(sorted(lower_case), TEXT)

        def test(text: pa.Array) -> pa.Array:  # in batches, or it would copy all the text
            found = [pc.is_in(pc.utf8_lower(text[some]), choices) for some in _batches(len(text))]
            return pa.chunked_array(found, pa.bool_()).combine_chunks()

        return self._where(test)

    def _where(self, test: Callable[[pa.Array], pa.Array]) -> Bools:
        if self.text is None or not (passed := test(self._distinct)).true_count:
            return np.zeros(len(self.numbers), dtype=bool)
        return as_mask(self._spread(passed))

    def _spread(self, results: pa.Array) -> pa.Array:
        return results if self._places is None else results.take(self._places)


def _batches(count: int) -> list[slice]:
    """Cells take far more room as Python objects, so only some are made at a time."""
    return [slice(start, start + BATCH_CELLS) for start in range(0, count, BATCH_CELLS)]


def _spelt(numbers: Floats, is_percent: Bools) -> pa.Array:
    pairs = zip(numbers.tolist(), is_percent.tolist(), strict=True)
    return pa.array([repr(number).removesuffix(".0") + "%" * sign for number, sign in pairs], TEXT)


def as_mask(flags: pa.Array) -> Bools:
    return np.asarray(flags.fill_null(False).to_numpy(zero_copy_only=False), dtype=bool)


def read_numbers(
    columns: list[Cells], options: Options, reading: Reading, trained: dict[int, Spelling]
) -> str:
    """Fill in each column's numbers, and return the table's decimal mark.

    A column follows its own cells, then the other columns, then what its separator suggests.
    New cases follow `trained`, the spellings of the model's columns, unless these disprove it.
    """
    is_text, training = reading.kind == "text", options.training
    options.limits.reserve(max(column.room for column in columns) + 500 * len(columns))
    ballots = [spelling.decimal_votes(_voting_cells(column)) for column in columns]
    for column, (votes, _) in zip(columns, ballots, strict=True):
        parsed = column.numbers[:: 1 + len(column.numbers) // 1_000]
        if is_text and np.any(np.abs(np.modf(parsed)[0]) > 0):  # Arrow read these with a point
            votes["."] += 1
    voters = [ballots[place] for place in trained] if training else ballots
    overall = Counter(votes.most_common(1)[0][0] for votes, _ in voters if votes)
    has_commas = any("," in (ambiguous or "") for _, ambiguous in voters)
    likely_mark = "," if reading.separator == ";" and has_commas else "."
    table_mark = options.decimal or max(".,", key=lambda m: (overall[m], m == likely_mark))
    is_settled = len(overall) == 1 or (reading.separator == "," and not overall)
    is_shown = is_text and any(map(any, voters))
    usual = {place: known.decimal for place, known in trained.items() if known.decimal}
    if any(ballots[place][0][spelling.OTHER_MARK[mark]] for place, mark in usual.items()):
        usual = {}
    # Another separator means another program, which may write its numbers otherwise too.
    is_alike = training and training.reading.separator == reading.separator
    for place, (column, (votes, ambiguous)) in enumerate(zip(columns, ballots, strict=True)):
        given = options.decimal or usual.get(place)
        mark = given or max(".,", key=lambda m: (votes[m], m == table_mark))
        unit = None
        if column.text is not None:
            options.limits.reserve(column.room + 400 * min(len(column.text), BATCH_CELLS))
            unit = _read_column(column, mark, options.decimal is None, trained.get(place))
            options.progress(0.8 + 0.2 * place / len(columns))
        column.spelling = Spelling(mark if given or votes or ambiguous or is_shown else None, unit)
        if ambiguous and not (options.decimal or (given and is_alike)):
            groups_thousands = mark not in ambiguous
            if len(votes) > 1 or (not votes and (groups_thousands or not is_settled)):
                column.remarks.append(
                    f"numbers such as {quoted(ambiguous)} were read as "
                    f"{spelling.read_number(ambiguous, mark):.15g}; if that is wrong, set the "
                    "decimal mark"
                )
        if options.missing:
            options.limits.reserve(column.room)
            _mark_missing(column, options.missing, mark)
        if column.text is not None or options.missing:
            column.is_number = ~np.isnan(column.numbers)
    return table_mark


def _voting_cells(column: Cells) -> list[str]:
    if column.text is None:
        return []
    rows = np.flatnonzero(column.matches(r"[.,]\d"))
    if len(rows) > VOTING_CELLS:
        rows = rows[np.linspace(0, len(rows) - 1, VOTING_CELLS).astype(int)]
    cells: list[str] = column.text.take(rows).to_pylist()
    return [parts[1] if (parts := spelling.WITH_UNIT.fullmatch(c)) else c for c in cells]


def _read_column(column: Cells, mark: str, either_mark: bool, like: Spelling | None) -> str | None:
    """Fill in the numbers, and return the unit that was taken off them."""
    assert column.text is not None
    plain = column.matches(PLAIN_NUMBER[mark])
    digits = column.text if plain.all() else column.text.filter(plain)
    digits = pc.replace_substring(digits, ",", ".") if mark == "," else digits
    column.numbers[plain] = digits.cast(pa.float64()).to_numpy()
    unread = as_mask(column.text.is_valid()) & ~plain
    if not unread.any():
        return None
    rows = np.flatnonzero(unread & column.matches(f"{SCORE}|{MAYBE_NUMBER}"))
    unit = like.unit if like else _shared_unit(column, rows)
    if unit and unit.lower() in MULTIPLIERS and plain.any() and not like:  # 5k beside 900 is not 5
        unit = None
    has_unit, is_mixed, is_flagged, signs = False, False, False, set[str]()
    for some in _batches(len(rows)):
        distinct = column.text.take(rows[some]).dictionary_encode()
        cells: list[str] = distinct.dictionary.to_pylist()
        if unit and any(cell.endswith(unit) for cell in cells):
            has_unit, cells = True, [cell.removesuffix(unit) for cell in cells]
        values = [spelling.read_number(cell, mark) for cell in cells]
        failed = [place for place, value in enumerate(values) if value is None and either_mark]
        for place in failed:
            values[place] = spelling.read_number(cells[place], spelling.OTHER_MARK[mark])
        is_mixed |= any(values[place] is not None for place in failed)
        is_flagged |= any(
            c.endswith(tuple(spelling.FLAGS)) and spelling.is_number(c) for c in cells
        )
        signs |= set("$€£¥₹").intersection("".join(cells))
        column.numbers[rows[some]] = np.array(values, dtype=float)[distinct.indices.to_numpy()]
    if unit and has_unit:
        column.remarks.append(f"the unit {quoted(unit)} was taken off the numbers")
    if is_mixed and column.matches(r"\.").any() and column.matches(",").any():
        column.remarks.append("both points and commas were read as decimal marks")
    if is_flagged:
        column.remarks.append("marks such as * after a number were ignored")
    column.is_percent = column.is_percent | column.matches("%")
    if len(currencies := sorted(signs)) > 1:
        column.remarks.append(f"currencies ({', '.join(currencies)}) are mixed and not converted")
    is_marker = column.is_among(spelling.MISSING_AMONG_NUMBERS)
    column.is_word = unread & np.isnan(column.numbers) & ~is_marker
    return unit


def _shared_unit(column: Cells, rows: Ints) -> str | None:
    """The unit, such as kg, that most cells end in, if hardly any end in another."""
    if len(rows) < max(2, column.is_filled.sum() / 2):
        return None
    cells = [column.spelt(row) for row in rows[:: 1 + len(rows) // VOTING_CELLS]]
    if scores := [parts for cell in cells if (parts := re.match(SCORE, cell))]:
        # Unlike days of one month, scores such as 7/10 are in no order and never pass the 10.
        (_, unit, most), got = scores[0].groups(), [float(s[1].replace(",", ".")) for s in scores]
        is_score = " " in unit or (got != sorted(got) and max(*got, 5) <= int(most))
        return unit if is_score and all(score[2] == unit for score in scores) else None
    units = Counter(
        parts[2]
        for cell in cells
        if (parts := spelling.WITH_UNIT.fullmatch(cell))
        and spelling.is_number(parts[1])
        and not spelling.is_number(cell)
    )
    if units.total() < 0.6 * len(cells) or len(set(cells)) < 2:
        return None
    (unit, count), *others = units.most_common()
    if count >= 0.9 * units.total():
        return unit
    both = f"{quoted(unit)} and {quoted(others[0][0])}"
    column.why_text = f"the units {both} are mixed, so all was read as text"
    return None


def _mark_missing(column: Cells, markers: Sequence[str], mark: str) -> None:
    # A marker is usually typed with a point, whatever the file uses.
    values = [spelling.read_number(m, ".") or spelling.read_number(m, mark) for m in markers]
    marked = column.is_among(frozenset(marker.strip().lower() for marker in markers))
    marked |= np.isin(column.numbers, [value for value in values if value is not None])
    column.numbers = np.where(marked, np.nan, column.numbers)
    column.is_word, column.marked_missing = column.is_word & ~marked, marked
