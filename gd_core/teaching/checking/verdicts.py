"""Correct, Wrong or neither: a verdict needs the alternatives ruled out.

Correct: the right run gives every result, and no wrong factor or run that never moves does too.
Wrong: the right run does not, and either the table is hers or a known mistake gives every number.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gd_core.teaching.checking.blocks import Block
from gd_core.teaching.checking.claims import Claim, Kind, Role
from gd_core.teaching.checking.factors import nearest_factors
from gd_core.teaching.checking.findings import Diagnosis, Doubt
from gd_core.teaching.checking.judge import DECISIVE, Judge, Marks
from gd_core.teaching.checking.labels import Hint
from gd_core.teaching.checking.mistakes import Suspect
from gd_core.teaching.checking.recipes import HAND_STEPS
from gd_core.teaching.checking.search import read


@np.errstate(all="ignore")
def of_table(judge: Judge, claims: Sequence[Claim]) -> Diagnosis:
    """For a table that is hers: she typed it, or confirmed it. Its row 0 is her start."""
    own = _from_first_row(judge, [claim for claim in claims if not claim.updates], claims)
    marks = Marks(own or judge, claims)
    found = _verdict(marks, marks.are_given_by)
    for shift in (1, -1) if found.first_wrong is not None and not _is_decisive(marks) else ():
        moved = [replace(claim, updates=claim.updates + shift) for claim in claims]
        if marks.steps[0] + shift >= 0 and Marks(judge, moved).is_exact.all():
            return withheld(found, Doubt.COUNT)
    return found


@np.errstate(all="ignore")
def of_blocks(judge: Judge, blocks: Sequence[Block]) -> Diagnosis:
    """For a paste or arrays. Their first row is tried as the start, if the given one fails."""
    for block in blocks:
        judge.check_length(block.counts[0].cells[-1].value if block.is_numbered else len(block))
    found = _as_read(judge, blocks)
    rows = [claim for claim in found.read if not claim.updates] if found.correct else found.read
    own = _from_first_row(judge, rows, found.read)
    if own is None:
        return found
    other = _as_read(own, blocks)
    betas = [claim for claim in other.read if claim.role.kind is Kind.COEFFICIENT]
    if not betas or betas[0].updates or not any(claim.updates for claim in other.read):
        return found
    is_printed = betas[0].is_counted and not betas[0].iteration
    follows = Marks(own, betas if betas[-1].updates else other.read).is_exact.all()
    if is_printed and (follows or found.first_wrong is None):
        return other
    moves = len({claim.written.text for claim in betas}) > len(own.right.plan.start)
    first = max(betas[0].iteration, 1)  # her own numbers stay until she says where she started
    hers = [replace(claim, updates=claim.updates + first) for claim in other.read]
    return withheld(replace(other, read=hers), Doubt.START) if follows and moves else found


def withheld(found: Diagnosis, doubt: Doubt) -> Diagnosis:
    """With no verdict: what is not right may have been misread, so it counts as not placed."""
    unplaced = [one.text for one in found.checked if not one.is_right] + found.unplaced
    checked = [one for one in found.checked if one.is_right]
    return replace(found, checked=checked, unplaced=unplaced, explanations=[], doubt=doubt)


def _from_first_row(judge: Judge, rows: Sequence[Claim], claims: Sequence[Claim]) -> Judge | None:
    """One that starts from the first coefficients, if they are all there and are not right."""
    right, p = judge.right, judge.right.problem.n_parameters
    first = {c.role.place: c for c in reversed(rows) if c.role.kind is Kind.COEFFICIENT}
    start = [first[j].written.value for j in sorted(first)]
    if len(start) < p or not (np.abs(start) < 1e30).all():
        return None
    # A start such as 1 is exact, so it counts to the finest digit that any coefficient shows.
    unit = min(c.written.unit for c in claims if c.role.kind is Kind.COEFFICIENT)
    finely = [replace(c, written=c.written._replace(unit=unit)) for c in first.values()]
    if Marks(judge, finely).is_exact.all():
        return None
    return Judge(right.plan.but(start=start), right.problem, max(unit / 2, 1e-300))


def _as_read(judge: Judge, blocks: Sequence[Block]) -> Diagnosis:
    readings = read(judge, blocks)
    claims = [claim for one in readings for claim in one.claims()]
    left_over = [column for one in readings for column in one.left_over]
    unplaced = [cell.text for column in left_over for cell in column.cells]
    if not claims:
        return Diagnosis([], unplaced, [], Doubt.TABLE)
    marks = Marks(judge, claims)

    def gives(rival: Suspect) -> bool:
        pairs = [(one.sheet, match) for one in readings for match in one.matches]
        pairs.sort(key=lambda pair: pair[1].numbering.counts is None)  # the quickest first
        return all(sheet.is_given_by(rival, match) for sheet, match in pairs)

    found = replace(_verdict(marks, gives), unplaced=unplaced, read=claims)
    if found.first_wrong is None:
        return withheld(found, Doubt.UNREAD) if unplaced and not found.doubt else found
    aside = Hint.OTHER, Hint.UNKNOWN
    is_missed = any(not one.label.words or one.label.hint not in aside for one in left_over)
    if all(block.kind for block in blocks) or (_is_decisive(marks) and not is_missed):
        return found
    return withheld(found, Doubt.TABLE)


def _is_decisive(marks: Marks) -> bool:
    """Whether a mistake foretells how far off the numbers are, too well for chance."""
    off = np.nan_to_num(2 * abs(marks.values - marks.exact) / marks.tolerances, nan=1e9)
    digits = np.log10(off[~marks.is_exact].clip(1, 1e9)).sum()
    known = {suspect.mistake for suspect in marks.judge.suspects}
    for mistake in marks.mistakes:
        factor, is_fitted = mistake.gradient_factor, mistake.names == ("wrong-factor",)
        if is_fitted and mistake not in known:  # it must be an α that someone would type
            is_round = factor != 1 and factor == float(f"{factor:.2g}")
            return is_round and len(set(marks.steps)) > 1 and digits >= 2 * DECISIVE
    return bool(marks.mistakes) and digits >= DECISIVE


def _verdict(marks: Marks, gives: Callable[[Suspect], bool]) -> Diagnosis:
    """`gives` says whether another run gives the numbers, with the same choice of iterations."""
    judge, problem = marks.judge, marks.judge.right.problem
    start = tuple(judge.right.plan.first_beta(problem).tolist()) if judge.blur else None
    found = Diagnosis(marks.checked, [], marks.mistakes, read=marks.claims, start=start)
    has_overflowed = not np.isfinite(marks.values).all() and judge.blows_up
    if has_overflowed and not np.isfinite(marks.values).any():
        return withheld(found, Doubt.LIMIT)
    if not marks.is_right.all():
        return found
    slopes = {Role(Kind.COEFFICIENT, j) for j in range(1, problem.n_parameters)}
    lacks_intercept = problem.intercept and {claim.role for claim in marks.claims} == slopes
    moved = marks.steps[marks.steps > 0]
    if has_overflowed or not len(moved):
        return withheld(found, Doubt.LIMIT if has_overflowed else Doubt.LATER)
    is_counted = all(claim.is_counted for claim in marks.claims)
    rivals = [one for one in judge.suspects if one.mistake.names != ("stale-cost",)]
    for rival in filter(
        gives, [*rivals, *([] if is_counted else nearest_factors(judge.right, moved[0]))]
    ):
        mistake, is_alike = rival.mistake, marks.are_given_by(rival)
        if lacks_intercept and mistake.names == ("no-intercept",):
            return replace(found, explanations=[mistake], doubt=Doubt.INTERCEPT)
        # Any other mistake that changes none of these numbers leaves them right.
        if mistake.changes_speed or not (is_alike and marks.is_exact.all()):
            doubt = Doubt.EARLIER if moved[0] > HAND_STEPS else Doubt.DIGITS
            doubt = doubt if is_counted or is_alike else Doubt.COUNT
            return replace(found, doubt=doubt, rival=mistake)
    # A bare 0 is right for any small number, but its neighbours show that more digits were due.
    is_zero = marks.values == 0
    is_bare = abs(marks.exact[is_zero]) > marks.tolerances[~is_zero].max(initial=0)
    return withheld(found, Doubt.DIGITS) if is_bare.any() else found
