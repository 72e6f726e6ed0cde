"""Proposes what each column of a table is, and which iteration each row is from."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from gd_core.arrays import Floats
from gd_core.lazy import lazy
from gd_core.teaching.checking.blocks import Block, arrangements
from gd_core.teaching.checking.claims import Kind, Role
from gd_core.teaching.checking.evidence import TO_BE_RIGHT, TO_BE_WRONG, Proposal, Sheet
from gd_core.teaching.checking.factors import fitted_suspects
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.mistakes import Mistake, Suspect
from gd_core.teaching.checking.placing import Placing

NO_MISTAKE = Mistake(())
MOST_BLOCKS = 12
_LOOKED_THROUGH = 20_001  # iterations, for numbers that do not say which they are from
_MOST_CELLS_SEARCHED = 8_000_000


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
