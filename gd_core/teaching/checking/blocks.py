"""Lines that look alike, set under one another as a table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, takewhile

from gd_core.teaching.checking.claims import Kind, Written
from gd_core.teaching.checking.labels import FINAL, ITERATION, Hint, Label, has_word
from gd_core.teaching.checking.printout import Line


@dataclass(frozen=True, eq=False)
class Column:
    cells: list[Written]
    label: Label
    group: int = 0  # columns under one label, or in one pair of brackets, share it

    @property
    def is_whole(self) -> bool:
        return all(cell.is_whole and cell.value >= 0 for cell in self.cells)

    @property
    def rises(self) -> bool:
        return self.is_whole and all(a.value < b.value for a, b in pairwise(self.cells))


@dataclass(frozen=True, eq=False)
class Block:
    columns: list[Column]
    counters: list[Column]  # whole numbers that are no result, and may give each row's iteration
    kind: Kind | None = None  # of an array, whose columns are known to be of one kind
    earliest: int = 0  # the fewest updates that can have come before it

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def counts(self) -> list[Column]:
        rising = (one for one in self.counters if one.rises)
        return sorted(rising, key=lambda one: one.label.hint is not Hint.COUNTER)

    @property
    def is_numbered(self) -> bool:
        """Whether it says in words which iteration each row is from."""
        return any(one.label.hint is Hint.COUNTER for one in self.counts)


def blocks_of(lines: list[Line], coefficients: int) -> list[Block]:
    """A line takes its iteration from the last that had one, if it has none itself."""
    alike: dict[object, list[tuple[Line, Written | None]]] = {}
    counter = None
    for cells in lines:
        written, label, _ = cells[0]
        is_word = label.words != "" and label.hint in (Hint.UNKNOWN, Hint.COUNTER)
        is_heading = len(cells) == 1 and written.is_whole and is_word
        counter = next(
            (c.written for c in cells if c.label.hint is Hint.COUNTER or is_heading), counter
        )
        if not is_heading:
            shape = tuple((cell.label, cell.is_first) for cell in cells)
            alike.setdefault(shape, []).append((cells, counter))
    blocks: list[Block] = []
    for rows in alike.values():
        block = _block(rows, coefficients)
        if blocks and block.columns and _are_pieces(blocks[-1], block, coefficients):
            later = [
                replace(c, group=c.group + blocks[-1].columns[-1].group) for c in block.columns
            ]
            blocks[-1] = replace(blocks[-1], columns=blocks[-1].columns + later)
        elif block.columns:
            blocks.append(block)
    return blocks


def _block(lines: list[tuple[Line, Written | None]], coefficients: int) -> Block:
    rows, above = zip(*lines, strict=True)
    groups = accumulate(cell.is_first for cell in rows[0])
    columns = [
        Column([cell.written for cell in cells], cells[0].label, group)
        for cells, group in zip(zip(*rows, strict=True), groups, strict=True)
    ]
    counters = [one for one in columns if one.label.hint is Hint.COUNTER]
    is_own = bool(counters)
    leading = list(takewhile(lambda one: one.is_whole, columns))
    for one in leading[:3] if len(leading) < len(columns) else ():
        is_in_a_vector = sum(other.group == one.group for other in columns) == coefficients
        if one.label.hint is Hint.UNKNOWN and (not is_in_a_vector or (one.rises and rows[1:])):
            counters.append(one)
    columns = [one for one in columns if one not in counters]
    if not is_own and all(above):  # one count above all the rows may be of something else
        label = ITERATION if len(set(above)) > 1 else Label("above")
        counters.append(Column(list(filter(None, above)), label))
    is_final = any(has_word(FINAL, one.label.words) for one in columns) and not is_own
    earliest = max(int(min(above[0].value, 1e9)) - 1 if above[0] else 1, 1) if is_final else 0
    return Block(columns, counters, earliest=earliest)


def _are_pieces(first: Block, second: Block, coefficients: int) -> bool:
    """Whether they hold parts of one β, such as w on one line and b on the next."""
    parts = [sum(c.label.hint is Hint.COEFFICIENT for c in one.columns) for one in (first, second)]
    return (
        all(parts)
        and sum(parts) <= coefficients
        and len(first) == len(second)
        and all(one.label in (ITERATION, Label("above")) for one in second.counters)
    )


def arrangements(block: Block, coefficients: int) -> Iterator[Block]:
    """The block as it stands; with its vectors written downwards; and with each line a series."""
    columns, is_one_run = block.columns, block.columns[0].group == block.columns[-1].group
    (rows, width), label = (len(block), len(columns)), columns[0].label
    ways = [block]
    is_clear = block.is_numbered and width == coefficients  # a β for each iteration
    if is_one_run and width > 1 and rows <= coefficients + 1 and not is_clear:
        series = zip(*(one.cells for one in columns), strict=True)
        turned = replace(block, columns=[Column(list(row), label) for row in series], counters=[])
        is_a_series = rows == 1 and (width > coefficients + 1 or label.hint is Hint.COST)
        ways.insert(0 if is_a_series else 1, turned)
    yield from ways
    flat = [cell for one in columns for cell in one.cells]
    if (
        is_one_run
        and 1 in (rows, width)
        and 1 < coefficients != width
        and not len(flat) % coefficients
    ):
        counters = [replace(one, cells=one.cells[::coefficients]) for one in block.counters]
        cut = [
            Column(flat[j::coefficients], label._replace(place=None)) for j in range(coefficients)
        ]
        yield replace(block, columns=cut, counters=counters if rows > 1 else [])
