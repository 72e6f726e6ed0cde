"""How well the columns of one block follow a run.

Evidence is counted in digits: 3 means that chance would do it once in a thousand tries.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Bools, Floats, Ints
from gd_core.teaching.checking.blocks import Block
from gd_core.teaching.checking.claims import Claim, Kind
from gd_core.teaching.checking.judge import DECISIVE, Judge
from gd_core.teaching.checking.labels import Hint
from gd_core.teaching.checking.mistakes import Suspect
from gd_core.teaching.checking.placing import Numbering, Placing, numberings, placings
from gd_core.teaching.checking.recipes import HAND_STEPS, agree, as_arrays

ENOUGH = OF_A_LABEL = 2.0  # digits of evidence
ROWS_TRIED = 8


@dataclass(frozen=True, eq=False)
class Match:
    placing: Placing
    numbering: Numbering
    evidence: float
    is_flawless: bool


class Sheet:
    """One arrangement of a block, with the ways to place its columns and to number its rows."""

    def __init__(self, block: Block, judge: Judge) -> None:
        self.block, self.judge, self.placings = block, judge, list(placings(block, judge.right))
        cells = [cell for one in block.columns for cell in one.cells]
        self.numbers = as_arrays(cells).reshape(3, -1, len(block)).swapaxes(1, 2)
        self.first_rows = np.arange(min(len(block), ROWS_TRIED))
        self.sample = np.union1d(self.first_rows, np.linspace(0, len(block) - 1, 5, dtype=int))
        self.numberings: list[Numbering] = []
        for one in numberings(block, judge.right, bool(judge.blur)):
            self._offer(one)

    def _offer(self, new: Numbering) -> None:
        is_possible = self.block.earliest <= new.steps[0] <= new.steps[-1]
        is_known = any(np.array_equal(new.steps, one.steps) for one in self.numberings)
        if is_possible and not is_known and new.steps[-1] <= self.judge.right.most_iterations:
            self.numberings.append(new)

    def compare(
        self, placing: Placing, tables: Floats, rows: Ints, steps: Ints
    ) -> tuple[Bools, Floats]:
        """Whether each cell agrees with the tables' last two axes, and the cells' tolerances."""
        places = [self.judge.right.column(role) for role in placing.roles]
        numbers = self.numbers[:, rows[:, None], placing.columns]
        tolerances = self.judge.tolerances(numbers, places, steps[..., None])
        return agree(numbers[0], tables[..., places], tolerances), tolerances

    def locate(self, run: Floats, placing: Placing, rows: Ints) -> Ints | None:
        """The earliest iterations, one after another, at which the run gives these rows."""
        steps, place = [self.block.earliest - 1], self.judge.right.column(placing.roles[0])
        for row in rows[:, None]:
            lead, first = self.numbers[:, row[0], placing.columns[0]], steps[-1] + 1
            reach = self.judge.tolerances(lead, place, np.array(len(run)))
            near = first + np.flatnonzero(~(abs(run[first:, place] - lead[0]) > reach))
            for tried in (near[:64], near[64:]):
                fits = self.compare(placing, run[tried], row, tried)[0].all(axis=1)
                if np.any(fits):
                    steps.append(tried[fits][0])
                    break
            else:
                return None
        return np.array(steps[1:])

    def look_for_rows(self, run: Floats) -> None:
        """Offers the even spacing that the first two rows suggest, and then each row's place."""
        rows = np.arange(len(self.block))
        for placing in (one for one in self.placings if not self._is_other(one)):
            if (first := self.locate(run, placing, rows[:2])) is not None:
                spent = math.log10((first[0] + 1) * (stride := max(first[-1] - first[0], 1)))
                self._offer(Numbering(first[0] + stride * rows, spent))
                if (steps := self.locate(run, placing, rows)) is not None:
                    self._offer(Numbering(steps, spent + 1))

    def _is_other(self, placing: Placing) -> bool:
        hints = (self.block.columns[j].label.hint for j in placing.columns)
        return Hint.OTHER in hints and not placing.is_labelled

    def _tables(self, sources: Sequence[Suspect], steps: Ints) -> Floats:
        distinct, where = np.unique(steps, return_inverse=True)
        looped = 1_001 if self.block.counts else 2 * HAND_STEPS
        width = 2 * self.judge.right.problem.n_parameters + 6
        tables = [
            one.at(distinct, looped if len(sources) > 1 else None)[:, :width] for one in sources
        ]
        return np.array(tables)[:, where.reshape(steps.shape)]

    def matches(self, sources: Sequence[Suspect], guesses: bool = False) -> list[list[Match]]:
        """For each source, the placings that it bears out. With `guesses`, likely ones too."""
        found: list[list[Match]] = [[] for _ in sources]
        if not self.numberings:
            return found
        rows = self.first_rows if len(sources) > 1 or guesses else self.sample
        steps = np.array([one.steps[rows] for one in self.numberings])
        tables, spent = self._tables(sources, steps), [one.spent for one in self.numberings]
        for placing in self.placings:
            agrees, tolerances = self.compare(placing, tables, rows, steps)
            values = self.numbers[0][rows[:, None], placing.columns]
            evidence = (agrees * _digits(values, tolerances)).sum(axis=(2, 3)) - spent
            evidence += 0.1 * ((steps[:, 0] == 0) & (not values[0].any()))  # zeros are the start
            is_said = placing.is_labelled or self.block.kind is not None
            is_flawless = np.asarray(agrees.all(axis=(2, 3)))
            is_kept = is_flawless & (is_said | (evidence >= ENOUGH))
            is_part = placing.roles[0].kind is Kind.GRADIENT and not placing.is_vector
            if guesses and not is_part and not self._is_other(placing):
                is_costs = len(self.block.columns) == 1 and placing.roles[0].kind is Kind.COST
                is_costs = is_costs and (len(rows) > 1 or not np.isfinite(values).all())
                each_fits = np.asarray(agrees.any(axis=2)).all(axis=2) & (evidence >= DECISIVE)
                is_kept |= each_fits | is_said | placing.is_vector | is_costs
            evidence += (OF_A_LABEL * is_said + 0.1 * placing.is_vector) * len(placing.columns)
            for source, way in np.argwhere(is_kept).tolist():
                own = evidence[source, way], is_flawless[source, way]
                found[source].append(Match(placing, self.numberings[way], *own))
        return [_consistent(own) for own in found]

    def is_given_by(self, rival: Suspect, match: Match) -> bool:
        """With the choice of iterations that the right run had: any, if none are given."""
        is_counted = match.numbering.counts is not None
        if rival.mistake.changes_speed and not is_counted:
            return self.locate(rival.long_run(), match.placing, self.sample) is not None
        ways = [one.steps for one in self.numberings if one.counts is not None or not is_counted]
        for rows in (self.sample[:1], self.sample):
            steps = np.array(ways)[:, rows]
            tables = rival.at(steps.ravel()).reshape(*steps.shape, -1)
            fits = np.all(self.compare(match.placing, tables, rows, steps)[0], axis=(1, 2))
            if not (ways := [ways[j] for j in np.flatnonzero(fits)]):
                return False
        return True

    def claims(self, match: Match) -> Iterator[Claim]:
        steps, _, counts = match.numbering
        said = steps if counts is None else counts
        for j, role in zip(match.placing.columns, match.placing.roles, strict=True):
            own = zip(self.block.columns[j].cells, steps.tolist(), said.tolist(), strict=True)
            for cell, step, iteration in own:
                yield Claim(step, role, cell, iteration, counts is not None)


def _digits(values: Floats, tolerances: Floats) -> Floats:
    """How unlikely it is that each number would fit by chance."""
    telling = np.log10(np.maximum(2 * abs(values) / tolerances, 6)).clip(max=7)
    is_repeat = np.vstack([np.zeros_like(values[:1], bool), values[1:] == values[:-1]])
    return np.where(np.isfinite(values), telling, 0.5) * np.where(is_repeat, 0.25, 1)


def _consistent(matches: list[Match]) -> list[Match]:
    """The best that share no column or role. A line's cost is from its β, or the one before."""

    def is_beta(match: Match) -> bool:
        return match.placing.roles[0].kind is Kind.COEFFICIENT

    chosen: list[Match] = []
    for match in sorted(matches, key=lambda m: (not is_beta(m), -round(m.evidence, 6))):
        own, steps = {*match.placing.columns, *match.placing.roles}, match.numbering.steps
        lag = next((m.numbering.steps[0] - steps[0] for m in chosen if is_beta(m)), 0)
        most = 0 if is_beta(match) else max(int(np.diff(steps[:2]).sum()), 1)
        is_free = all(own.isdisjoint([*m.placing.columns, *m.placing.roles]) for m in chosen)
        if is_free and 0 <= lag <= most:
            chosen.append(match)
    return chosen
