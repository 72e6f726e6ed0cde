"""Proposes what each column of a table is, and which iteration each row is from.

A column's role is known only if its values follow the right run, or a known mistake, too well for
chance. Evidence is counted in digits: 3 means that chance would do it once in a thousand tries.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gd_core.arrays import Bools, Floats, Ints
from gd_core.lazy import lazy
from gd_core.teaching.checking.blocks import Block, arrangements
from gd_core.teaching.checking.claims import Claim, Kind, Role
from gd_core.teaching.checking.factors import fitted_suspects
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.labels import Hint
from gd_core.teaching.checking.mistakes import Mistake, Suspect
from gd_core.teaching.checking.placing import Placing, digits, numberings, placings
from gd_core.teaching.checking.recipes import HAND_STEPS, Numbers, agree

TO_BE_RIGHT, TO_BE_WRONG, OF_A_LABEL = 2.0, 4.5, 2.0  # digits of evidence
NO_MISTAKE = Mistake(())
MOST_BLOCKS, ROWS_TRIED = 12, 8
_LOOKED_THROUGH = 20_001  # iterations, for numbers that do not say which they are from
_MOST_CELLS_SEARCHED = 8_000_000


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


class Search:
    def __init__(self, judge: Judge) -> None:
        self.judge, self.right, self.cells_left = judge, judge.right, _MOST_CELLS_SEARCHED

    def propose(self, blocks: Sequence[Block]) -> list[Proposal]:
        """For each block, the arrangement and the roles that have most evidence."""
        p = self.right.problem.n_parameters
        largest = sorted(blocks, key=lambda block: -len(block) * len(block.columns))[:MOST_BLOCKS]
        self.left_out = [block for block in blocks if block not in largest]
        ways = [
            [Sheet(one, self.judge) for one in arrangements(block, p)]
            for block in blocks
            if block in largest
        ]
        return self._best(ways)

    def revise(
        self, proposals: Sequence[Proposal], set_roles: Sequence[Mapping[int, Role | None]]
    ) -> list[Proposal]:
        """With some columns' roles set. None leaves a column out."""
        ways = []
        for proposal, chosen in zip(proposals, set_roles, strict=True):
            placed = []
            for kind in Kind:
                own = {j: role for j, role in chosen.items() if role and role.kind is kind}
                if own:
                    placed.append(Placing(tuple(own), tuple(own.values()), is_set=True))
            sheet = Sheet(proposal.sheet.block, self.judge, placed)
            sheet.placings = [
                one for one in sheet.placings if one.is_set or chosen.keys().isdisjoint(one.columns)
            ]
            ways.append([sheet])
        return self._best(ways)

    def _best(self, ways: list[list[Sheet]]) -> list[Proposal]:
        (best,) = self._under([Suspect(NO_MISTAKE, self.right)], ways)
        for sheets, proposal in zip(ways, best, strict=True):
            if not proposal.is_settled and not sheets[0].block.is_numbered:
                for sheet in sheets:
                    self._look_for_rows(sheet)
        (best,) = self._under([Suspect(NO_MISTAKE, self.right)], ways)
        if not all(proposal.is_settled for proposal in best):
            claims = [claim for proposal in best for claim in proposal.claims()]
            by_hand = [
                Suspect(NO_MISTAKE, one)
                for one in (self.judge.following(claims), *self.judge.roundings)
            ]
            best = _better(best, self._under(by_hand, ways))
        for is_fitted in (False, True):
            if not all(proposal.is_settled for proposal in best):
                suspects = self._fitted(ways) if is_fitted else self.judge.suspects
                best = _better(best, self._under(suspects, ways, are_mistakes=True))
        return [self._with_every_row(proposal) for proposal in _without_lookalikes(best)]

    def _under(
        self,
        sources: Sequence[Suspect],
        ways: list[list[Sheet]],
        are_mistakes: bool = False,
    ) -> list[list[Proposal]]:
        """For each source, the best proposal for each block."""
        found: list[list[Proposal]] = [[] for _ in sources]
        for sheets in ways if sources else ():
            each = [
                [Proposal(sheet, own) for own in sheet.matches(sources, are_mistakes)]
                for sheet in sheets
            ]
            for own, proposals in zip(found, zip(*each, strict=True), strict=True):
                own.append(max(proposals, key=lambda proposal: round(proposal.evidence, 6)))
        return found

    def _fitted(self, ways: list[list[Sheet]]) -> list[Suspect]:
        found: dict[object, Suspect] = {}
        tries = [
            (sheet, one)
            for sheets in ways
            for sheet in sheets
            for one in sheet.placings
            if one.is_vector
            or one.is_set
            or (one.roles[0].kind is Kind.COST and len(sheet.block) > 2 - one.is_labelled)
        ]
        for sheet, placing in sorted(tries, key=lambda pair: -pair[0].rows)[:6]:
            values = sheet.numbers.values[list(placing.columns[:6]), : min(sheet.rows, 4)].T
            for steps in sheet.numberings[:3]:
                each_step = np.repeat(steps[: len(values)], values.shape[1])
                for suspect in fitted_suspects(
                    self.right, each_step, [*placing.roles[:6]] * len(values), values.ravel()
                ):
                    if (
                        suspect.mistake.gradient_factor != 1
                        or placing.is_labelled
                        or placing.is_set
                    ):
                        found[suspect.mistake] = suspect
        return list(found.values())[:60]

    @lazy
    def _long_run(self) -> Floats:
        most = _LOOKED_THROUGH if self.right.has_closed_form else self.right.most_iterations // 4
        return self.right.at(np.arange(min(most, 100_000 // self.right.problem.n_parameters) + 1))

    def _step_of(
        self, sheet: Sheet, placing: Placing, row: int, first: int
    ) -> tuple[int, float] | None:
        """The iteration from `first` on that the row fits best, and the evidence for that."""
        places = [self.right.column(role) for role in placing.roles]
        self.cells_left -= len(self._long_run) * len(places)
        if self.cells_left < 0 or first >= len(self._long_run):
            return None
        values = sheet.numbers.values[list(placing.columns), row]
        if not values.any():  # too much ends at zero
            return None
        off = abs(self._long_run[first:, places] - values) / (
            sheet.numbers.units[list(placing.columns), row] + 1e-9 * abs(values) + 1e-300
        )
        misfit = np.nan_to_num(off.max(axis=1), nan=np.inf)
        step = first + int((misfit <= max(misfit.min(), 0.5)).argmax())
        agrees, telling = sheet.compare(
            placing, self._long_run[step : step + 1], slice(row, row + 1), np.array([step])
        )
        return (step, float(telling.sum()) - math.log10(step - first + 1)) if agrees.all() else None

    def _look_for_rows(self, sheet: Sheet) -> None:
        """Offers the numberings that the first two rows suggest, such as every hundredth step."""
        for placing in sheet.placings:
            if not (first := self._step_of(sheet, placing, 0, sheet.block.earliest)):
                continue
            start = first[0]
            second = self._step_of(sheet, placing, 1, start + 1) if sheet.rows > 1 else None
            strides = {1} | (
                {second[0] - start, int(float(f"{second[0] - start:.1g}"))} if second else set()
            )
            for stride, lag in ((stride, lag) for stride in strides for lag in (0, 1)):
                if len(sheet.numberings) < 40:
                    sheet.offer(
                        start - lag + stride * np.arange(len(sheet.block)),
                        math.log10((start + 1) * stride),
                    )

    def _with_every_row(self, proposal: Proposal) -> Proposal:
        """Rows that give no iteration may skip some: after "...", and to a final answer."""
        sheet, block = proposal.sheet, proposal.sheet.block
        if any(one.can_count for one in block.counters) or block.kind:
            return proposal
        matches = []
        for match in proposal.matches:
            steps, placing = match.steps.copy(), match.placing
            skips = [row for row in range(1, len(block)) if block.gaps[row] != block.gaps[row - 1]]
            for row in skips[:3]:
                found = self._step_of(sheet, placing, row, max(steps[:row].max(), 0) + 1)
                steps[row:] = found[0] + np.arange(len(block) - row) if found else -1
            steps[steps > self.right.most_iterations] = -1
            last = len(block) - 1
            if last and steps[last] >= 0 and not placing.is_set:
                fits = sheet.compare(
                    placing, self.right.at(steps[-2:].clip(0)), slice(-2, None), steps[-2:].clip(0)
                )[0]
                if fits[0].all() and not fits[1].any():
                    found = self._step_of(sheet, placing, last, steps[last])
                    is_bare = len(block.columns) == 1 and not block.columns[0].label.words
                    steps[last] = (
                        found[0]
                        if found and found[1] >= TO_BE_RIGHT
                        else -1
                        if is_bare and last > 1
                        else steps[last]
                    )
            matches.append(replace(match, steps=steps))
        return replace(proposal, matches=matches)


def _better(best: list[Proposal], others: list[list[Proposal]]) -> list[Proposal]:
    """Another run must explain more, and leave out nothing that was surely right."""

    def evidence(proposals: list[Proposal]) -> float:
        return sum(proposal.evidence for proposal in proposals)

    def keeps_what_was_right(proposals: list[Proposal]) -> bool:
        for old, new in zip(best, proposals, strict=True):
            sure = {
                j
                for m in old.matches
                if m.is_flawless and m.evidence >= TO_BE_WRONG
                for j in m.placing.columns
            }
            if (
                sure
                and not (new.sheet is not old.sheet and new.evidence > old.evidence)
                and not sure <= new.roles.keys()
            ):
                return False
        return True

    def completed(proposals: list[Proposal]) -> list[Proposal]:
        return [new if new.matches else old for old, new in zip(best, proposals, strict=True)]

    winner = max(map(completed, filter(keeps_what_was_right, others)), key=evidence, default=best)
    return winner if evidence(winner) > evidence(best) + 0.5 else best


def _without_lookalikes(proposals: list[Proposal]) -> list[Proposal]:
    """A column that only begins like the cost is something else, if the cost is there too."""
    whole = {
        (m.placing.roles, len(m.steps)) for one in proposals for m in one.matches if m.is_flawless
    }
    return [
        replace(
            one,
            matches=[
                m
                for m in one.matches
                if m.is_flawless or m.placing.is_set or (m.placing.roles, len(m.steps)) not in whole
            ],
        )
        for one in proposals
    ]
