"""Lines that look alike, set under one another as a table."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from gd_core.teaching.checking.claims import Kind, Written
from gd_core.teaching.checking.labels import FINAL, ITERATION, Hint, Label, has_word
from gd_core.teaching.checking.printout import Cell, Line


@dataclass(frozen=True, eq=False)
class Column:
    cells: list[Written]
    label: Label
    group: int = 0  # columns under one label, or in one pair of brackets, share it

    @property
    def can_count(self) -> bool:
        is_whole = all(cell.is_whole and cell.value >= 0 for cell in self.cells)
        rises = all(a.value < b.value for a, b in pairwise(self.cells))
        return is_whole and (
            self.label.hint is Hint.COUNTER or (self.label.hint is Hint.UNKNOWN and rises)
        )


@dataclass(frozen=True, eq=False)
class Block:
    columns: list[Column]
    counters: list[Column]  # the iteration of each row, as one column or another may give it
    gaps: list[int]  # for each row, how many "..." come before it
    is_numbered: bool = False  # whether the first counter is certain
    kind: Kind | None = None  # of an array, whose columns are known to be of one kind

    earliest: int = 0  # the fewest updates that can have come before it

    def __len__(self) -> int:
        return len(self.gaps)


def blocks_of(lines: list[Line], coefficients: int) -> list[Block]:
    """A line takes its iteration from the last that had one, if it has none itself."""
    alike: dict[object, list[tuple[list[Cell], Written | None, int]]] = {}
    counter = None
    for cells, gaps in lines:
        first = cells[0]
        is_heading = (
            len(cells) == 1 and first.label.words and Column([first.written], first.label).can_count
        )
        counter = next(
            (c.written for c in cells if c.label.hint is Hint.COUNTER or is_heading), counter
        )
        if first.label.hint is Hint.COUNTER or not is_heading:
            shape = tuple((cell.label, cell.is_first) for cell in cells)
            alike.setdefault(shape, []).append((cells, counter, gaps))
    blocks: list[Block] = []
    for rows in alike.values():
        block = _block(rows, coefficients)
        if blocks and _are_pieces(blocks[-1], block, coefficients):
            later = [
                replace(c, group=c.group + blocks[-1].columns[-1].group) for c in block.columns
            ]
            blocks[-1] = replace(blocks[-1], columns=blocks[-1].columns + later)
        elif block.columns:
            blocks.append(block)
    return blocks


def _block(lines: list[tuple[list[Cell], Written | None, int]], coefficients: int) -> Block:
    rows, above, gaps = zip(*lines, strict=True)
    groups = accumulate(cell.is_first for cell in rows[0])
    columns = [
        Column([cell.written for cell in cells], cells[0].label, group)
        for cells, group in zip(zip(*rows, strict=True), groups, strict=True)
    ]
    counters = [one for one in columns if one.label.hint is Hint.COUNTER]
    is_numbered = bool(counters)
    is_a_vector = len(columns) == coefficients and columns[-1].group == columns[0].group
    if not counters and len(columns) > 1 and columns[0].can_count:
        is_beside_results = not all(cell.is_whole for cell in columns[1].cells)
        strides = {b.value - a.value for a, b in pairwise(columns[0].cells)}
        if is_beside_results and (len(strides) == 1 or not is_a_vector):
            counters = [columns[0]]
    columns = [one for one in columns if one not in counters]
    if not is_numbered and all(above):
        counters.append(Column(list(filter(None, above)), ITERATION))
    is_final = any(has_word(FINAL, one.label.words) for one in columns) and not is_numbered
    earliest = max(int(min(above[0].value, 1e9)) - 1 if above[0] else 1, 1) if is_final else 0
    return Block(columns, counters, list(gaps), is_numbered, earliest=earliest)


def _are_pieces(first: Block, second: Block, coefficients: int) -> bool:
    """Whether they hold parts of one β, such as w on one line and b on the next."""
    parts = [sum(c.label.hint is Hint.COEFFICIENT for c in one.columns) for one in (first, second)]
    return (
        all(parts)
        and sum(parts) <= coefficients
        and len(first) == len(second)
        and not second.is_numbered
    )


def arrangements(block: Block, coefficients: int) -> Iterator[Block]:
    """The block as it stands; with its vectors written downwards; and with each line a series."""
    columns, is_one_run = block.columns, block.columns[0].group == block.columns[-1].group
    turned = None
    if is_one_run and len(columns) > 1 and len(block) <= coefficients + 1:
        label = columns[0].label
        series = [
            Column(list(row), label) for row in zip(*(one.cells for one in columns), strict=True)
        ]
        turned = replace(
            block, columns=series, counters=[], gaps=[0] * len(columns), is_numbered=False
        )
        if len(set(block.gaps)) > 1:  # one series, with its middle left out
            gaps = [gap for gap in block.gaps for _ in columns]
            turned = replace(
                turned, columns=[Column([c for one in series for c in one.cells], label)], gaps=gaps
            )
    is_a_series = (
        turned
        and len(block) == 1
        and (len(columns) > coefficients + 1 or columns[0].label.hint is Hint.COST)
    )
    yield from filter(None, (turned, block) if is_a_series else (block, turned))
    flat = columns[0].cells if len(columns) == 1 else [one.cells[0] for one in columns]
    if (
        is_one_run
        and 1 in (len(block), len(columns))
        and coefficients > 1
        and not len(flat) % coefficients
        and len(columns) != coefficients
    ):
        label = columns[0].label._replace(place=None)
        rows = len(flat) // coefficients
        counters = [
            replace(one, cells=one.cells[::coefficients])
            for one in block.counters
            if len(one.cells) > 1
        ]
        cut = [Column(flat[j::coefficients], label) for j in range(coefficients)]
        yield Block(cut, counters, [0] * rows, kind=block.kind, earliest=block.earliest)
