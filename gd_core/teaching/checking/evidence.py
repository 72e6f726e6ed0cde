"""How well the columns of one block follow a run.

A column's role is known only if its values follow the right run, or a known mistake, too well for
chance. Evidence is counted in digits: 3 means that chance would do it once in a thousand tries.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Bools, Floats, Ints
from gd_core.teaching.checking.blocks import Block
from gd_core.teaching.checking.claims import Claim, Kind, Role
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.labels import Hint
from gd_core.teaching.checking.mistakes import Suspect
from gd_core.teaching.checking.placing import Placing, digits, numberings, placings
from gd_core.teaching.checking.recipes import HAND_STEPS, Numbers, agree

TO_BE_RIGHT, TO_BE_WRONG, OF_A_LABEL = 2.0, 4.5, 2.0  # digits of evidence
ROWS_TRIED = 8


@dataclass(frozen=True, eq=False)
class Match:
    placing: Placing
    steps: Ints  # for each row; negative where it has no place
    evidence: float = 0.0
    is_flawless: bool = True


class Sheet:
    """One arrangement of a block, with the ways to place it and to number its rows."""

    def __init__(self, block: Block, judge: Judge, placed: Sequence[Placing] = ()) -> None:
        self.block, self.judge, right = block, judge, judge.right
        self.rows = min(
            block.gaps.count(block.gaps[0]) if not block.counters else len(block), ROWS_TRIED
        )
        self.placings = [*placed, *placings(block, right)]
        self.numbers = Numbers([c for one in block.columns for c in one.cells], (-1, len(block)))
        self.numberings: list[Ints] = []
        self.evidence_spent: list[float] = []  # the digits that it took to choose each numbering
        for steps in numberings(block, right, len(block)):
            self.offer(steps, 0.01 * len(self.evidence_spent))
        for step in range(3, HAND_STEPS + 1) if len(block) == 1 and not block.is_numbered else ():
            self.offer(np.array([step]), math.log10(step))

        for stride in (
            (10, 100)
            if len(block) > 1 and not block.counters and not block.kind and right.has_closed_form
            else ()
        ):
            for first in (0, 1, stride):
                self.offer(first + stride * np.arange(len(block)), 1)

    def offer(self, steps: Ints, cost: float) -> None:
        is_new = not any(np.array_equal(steps, known) for known in self.numberings)
        if (
            is_new
            and steps.min() >= self.block.earliest
            and steps[: self.rows].max() <= self.judge.right.most_iterations
        ):
            self.numberings.append(steps)
            self.evidence_spent.append(cost)

    def compare(
        self, placing: Placing, tables: Floats, rows: slice, steps: Ints
    ) -> tuple[Bools, Floats]:
        """Whether each cell agrees with the tables' last two axes, and what that would show."""
        places = [self.judge.right.column(role) for role in placing.roles]
        which = np.ix_(placing.columns, range(len(self.block))[rows])
        values = self.numbers.values[which].T
        tolerances = self.numbers.tolerances(
            self.judge.sizes[places][:, None], steps[..., None, :], which
        ).swapaxes(-1, -2)
        return agree(values, tables[..., places], tolerances), digits(values, tolerances)

    def matches(self, sources: Sequence[Suspect], are_mistakes: bool) -> list[list[Match]]:
        """For each source, the placings that its numbers bear out."""
        if not self.numberings:
            return [[] for _ in sources]
        steps = np.array(self.numberings)[:, : self.rows]
        distinct, where = np.unique(steps, return_inverse=True)
        looped = 1_001 if self.block.counters else 2 * HAND_STEPS
        width = self.judge.right.column(Role(Kind.ERROR))
        tables = np.array(
            [
                one.at(
                    distinct,
                    None
                    if one.recipe is self.judge.right
                    else looped
                    if one.mistake.names
                    else HAND_STEPS,
                )[:, :width]
                for one in sources
            ]
        )[:, where.reshape(steps.shape)]
        is_fitted = [one.mistake.names == ("wrong-factor",) for one in sources]
        found: list[list[Match]] = [[] for _ in sources]
        for placing in self.placings:
            agrees, telling = self.compare(placing, tables, slice(self.rows), steps)
            evidence = (
                (agrees * telling).sum(axis=(2, 3))
                - self.evidence_spent
                + OF_A_LABEL * placing.is_labelled
            )
            if are_mistakes:  # a fitted factor has used up one number
                evidence -= np.outer(is_fitted, telling.max(axis=(1, 2)))
            is_flawless = np.asarray(agrees.all(axis=(2, 3)))
            each_fits = np.asarray(agrees.any(axis=2)).all(axis=2)
            is_other = (
                any(self.block.columns[j].label.hint is Hint.OTHER for j in placing.columns)
                and not placing.is_labelled
            )
            can_be_wrong = (
                (evidence >= TO_BE_WRONG) & (each_fits | placing.is_vector) & (not is_other)
            )
            is_known = (
                is_flawless & can_be_wrong
                if are_mistakes
                else can_be_wrong | (is_flawless & (evidence >= TO_BE_RIGHT))
            )
            if placing.is_set:
                is_known = is_flawless | (not are_mistakes)
            for source, way in np.argwhere(is_known).tolist():
                found[source].append(
                    Match(
                        placing,
                        self.numberings[way],
                        evidence[source, way],
                        is_flawless[source, way],
                    )
                )
        return [_consistent(own) for own in found]


def _consistent(matches: list[Match]) -> list[Match]:
    """The best that share no column or role. A line's cost is from its β, or the one before."""
    chosen: list[Match] = []
    for match in sorted(
        matches,
        key=lambda m: (
            m.placing.roles[0].kind is not Kind.COEFFICIENT,
            -round(m.evidence, 6),
            not m.is_flawless,
        ),
    ):
        placing = match.placing
        lead = next((m for m in chosen if m.placing.roles[0].kind is Kind.COEFFICIENT), None)
        lag = (lead.steps - match.steps)[0] if lead else 0
        stride = (
            max(int(np.diff(match.steps[:2]).sum()), 1)
            if match.placing.roles[0].kind is not Kind.COEFFICIENT
            else 0
        )
        clashes = [
            m
            for m in chosen
            if {*m.placing.columns} & {*placing.columns} or {*m.placing.roles} & {*placing.roles}
        ]
        if not clashes and (0 <= lag <= stride or placing.is_set):
            chosen.append(match)
    for match in (m for m in matches if m.placing.is_vector and not m.is_flawless):
        # The rest of a vector is known too, unless it is something else.
        roles = dict(zip(match.placing.columns, match.placing.roles, strict=True))
        inside = [m for m in chosen if roles.keys() & {*m.placing.columns}]
        pairs = [
            pair for m in inside for pair in zip(m.placing.columns, m.placing.roles, strict=True)
        ]
        if (
            0 < len(pairs) < len(roles)
            and set(pairs) <= roles.items()
            and np.array_equal(inside[0].steps, match.steps)
        ):
            chosen = [m for m in chosen if m not in inside] + [match]
    return chosen


@dataclass(frozen=True, eq=False)
class Proposal:
    sheet: Sheet
    matches: list[Match]

    @property
    def evidence(self) -> float:
        return sum(match.evidence for match in self.matches)

    @property
    def roles(self) -> dict[int, Role]:
        placed = ((m.placing.columns, m.placing.named or m.placing.roles) for m in self.matches)
        return {
            j: role for columns, roles in placed for j, role in zip(columns, roles, strict=True)
        }

    @property
    def is_settled(self) -> bool:
        """Whether no other run could explain more."""
        columns = self.sheet.block.columns
        results = {j for j, one in enumerate(columns) if one.label.hint is not Hint.SETTING}
        return results <= self.roles.keys() and all(match.is_flawless for match in self.matches)

    def claims(self) -> Iterator[Claim]:
        block, roles = self.sheet.block, self.roles
        counter = next((one for one in block.counters if one.can_count), None)
        for match in self.matches:
            for j in match.placing.columns:
                for row, (cell, step) in enumerate(
                    zip(block.columns[j].cells, match.steps.tolist(), strict=True)
                ):
                    said = int(counter.cells[row].value) if counter else step
                    is_own = block.is_numbered or (len(block) > 1 and abs(said - step) <= 1)
                    if step >= 0:
                        yield Claim(step, roles[j], cell, said if is_own else step)
