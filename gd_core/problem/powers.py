"""Exact fits of powers that have lost digits: in a basis that holds them, or else refused."""

from dataclasses import dataclass, replace

import numpy as np

from gd_core.arrays import EPS, Floats
from gd_core.errors import LostDigits
from gd_core.problem.basis import Columns, basis_of
from gd_core.problem.design import Design
from gd_core.problem.formulas import power_name, round_centre
from gd_core.problem.least_squares import RANK_TOLERANCE, LeastSquares, factor_of, least_squares
from gd_core.problem.rows import Rows
from gd_core.problem.summary import Summary

_FAR_APART = 1e-6  # the least singular value of unit columns that still leaves ten digits
_CLEAR_OF_ROUNDING = 100  # times
_MOST_STORED = 5  # columns whose powers are looked into


@dataclass(frozen=True, eq=False)
class Curve:
    """An exact fit, held in columns that keep their digits."""

    columns: Columns
    fit: LeastSquares  # of those columns
    centre: Floats  # a point on the curve: those columns, then the target

    @property
    def in_terms(self) -> LeastSquares:
        change = self.columns.in_terms
        return replace(self.fit, slopes=change @ self.fit.slopes, free=change @ self.fit.free)

    @property
    def intercept(self) -> float:
        return float(
            self.centre[-1] - (self.centre[:-1] + self.columns.constants) @ self.fit.slopes
        )

    def apply(self, raw: Floats) -> Floats:
        return self.centre[-1] + (self.columns.of(raw) - self.centre[:-1]) @ self.fit.slopes

    def squared_error(self, summary: Summary) -> float:
        R = self.columns.summarised(summary).about(self.centre)
        errors = R[:, 1:] @ np.append(self.fit.slopes, -1.0)
        return float(errors @ errors)


def with_basis(design: Design, summary: Summary, rows: Rows) -> tuple[Design, Summary]:
    """Reads the training rows again, but only if their powers need it."""
    if not _are_close(design, summary) or not (basis := basis_of(rows, design.formulas)):
        return design, summary
    return replace(design, basis=basis), basis.added_to(summary, rows)


def curve_of(design: Design, summary: Summary, intercept: bool) -> Curve | None:
    """None where the terms themselves serve as well."""
    if not (design.basis and _are_close(design, summary)):
        return None
    if not (columns := design.basis.columns_for(design.terms, intercept)):
        return None
    held = columns.summarised(summary)
    fit = least_squares(held, intercept, columns.rounding)
    # Of many equally good answers, the shortest is defined in the terms themselves.
    if fit.free.size and fit.rank <= least_squares(summary, intercept).rank:
        return None
    return Curve(columns, fit, held.mean * intercept)


def require_digits(design: Design, summary: Summary, intercept: bool) -> None:
    """Refuses powers that no basis stands in for, if rounding may have taken part of them."""
    basis = design.basis
    basis = basis if basis and basis.columns_for(design.terms, intercept) else None
    unheld = [j for j in _powers(design) if not (basis and basis.expands(design.terms[j]))]
    if unheld and _may_be_lost(summary, _with_relatives(design, unheld), intercept):
        raise lost_digits(design, summary, "the exact fit cannot be found from them")
    for column, stored in _stored_powers(design, summary).items():
        if _may_be_lost(summary, [column, *stored], intercept, only_if_dependent=True):
            name, highest = design.names[column], max(stored, key=stored.__getitem__)
            centre = round_centre(summary.mean[column], summary.sd()[column])
            raise LostDigits(
                f"“{design.names[highest]}” and other columns hold powers of “{name}”, too alike "
                "to tell apart in a computer's sixteen digits. Leave them out, and give features "
                f"such as {power_name(name, stored[highest], centre)} instead."
            )


def _may_be_lost(
    summary: Summary, places: list[int], intercept: bool, only_if_dependent: bool = False
) -> bool:
    own = summary.select([*places, len(summary.shift) - 1])
    rank = max(least_squares(own, intercept).rank, 1)
    least = _singular_values(factor_of(own, intercept)[:, :-1])[rank - 1]
    spreads = own.sd()[:-1] / np.where(own.is_constant, 1.0, own.rms)[:-1]
    narrowest = spreads[spreads > 0].min(initial=1)
    if rank < min(len(places), own.n - intercept):
        # Where the next power would lie. If that is well above rounding, it is truly dependent.
        least *= min(least, narrowest)
    elif only_if_dependent:
        return False
    return bool(least < _CLEAR_OF_ROUNDING * (RANK_TOLERANCE + 4 * EPS / narrowest))


def _stored_powers(design: Design, summary: Summary) -> dict[int, dict[int, int]]:
    """For a column of the table, the others whose largest value is a power of its own. By place."""
    largest = np.maximum(abs(summary.minimum), abs(summary.maximum))[:-1]
    is_own = [term.column not in design.formulas for term in design.terms]
    found: dict[int, dict[int, int]] = {}
    with np.errstate(all="ignore"):
        logs = np.where(is_own, np.log(largest), np.nan)
        ratios = logs / logs[:, None]
        is_power = (abs(ratios - ratios.round()) < 1e-9) & (ratios > 1.5)
    for column, other in np.argwhere(is_power).tolist():
        found.setdefault(column, {})[other] = round(ratios[column, other])
    return dict(sorted(found.items(), key=lambda item: -len(item[1]))[:_MOST_STORED])


def require_penalty_holds(
    design: Design, summary: Summary, intercept: bool, weights: Floats
) -> None:
    """Refuses a penalty of (weight × slope)² that is too slight to stand in for lost digits."""
    rows = np.vstack([factor_of(summary, intercept)[:, :-1], np.diag(weights)])
    if _singular_values(rows)[-1] < RANK_TOLERANCE:
        cause = "this penalty is too slight to settle them"
        raise lost_digits(design, summary, cause, " Standardising or a larger λ also helps.")


def lost_digits(design: Design, summary: Summary, effect: str, more: str = "") -> LostDigits:
    places = _powers(design)
    if not places:  # the table's own columns are the powers
        return LostDigits(f"Some columns hold powers that are too alike, so {effect}.{more}")
    name = design.terms[max(places, key=lambda j: _degree(design, j))].column
    formula, cure = design.formulas[name], "Use a lower degree."
    if formula.power and not formula.centre and (column := formula.inputs[0]) in design.features:
        place = design.names.index(str(column))
        if centre := round_centre(summary.mean[place], summary.sd()[place]):
            example = power_name(column, formula.power, centre)
            cure = f"Centre the powers, as in {example}, or use a lower degree."
    elif not formula.centre:
        cure = "Centre each column near its mean, as in (x-2000)^2, or use a lower degree."
    return LostDigits(
        f"Powers up to “{name}” are too alike to tell apart in a computer's sixteen digits, so "
        f"{effect}. {cure}{more}"
    )


def _degree(design: Design, place: int) -> int:
    formula = design.formulas.get(design.terms[place].column)
    return sum(factor.power for factor in formula.factors) if formula else 1


def _powers(design: Design) -> list[int]:
    """The places of the powers and products."""
    return [j for j in range(len(design.terms)) if _degree(design, j) > 1]


def _with_relatives(design: Design, places: list[int]) -> list[int]:
    """With every other term that is made from one of their columns."""
    inputs = [set(design.inputs_of([term.column])) for term in design.terms]
    used = set().union(*(inputs[j] for j in places))
    return [j for j, own in enumerate(inputs) if own & used]


def _are_close(design: Design, summary: Summary) -> bool:
    if not (design.formulas and (powers := _powers(design))):
        return False
    places = [0, *(j + 1 for j in _with_relatives(design, powers))]
    uncentred = summary.about(np.zeros_like(summary.shift))[:, places]
    return bool(_singular_values(uncentred)[-1] < _FAR_APART)


def _singular_values(columns: Floats) -> Floats:
    lengths = np.linalg.norm(columns, axis=0)
    return np.asarray(np.linalg.svd(columns / np.where(lengths > 0, lengths, 1), compute_uv=False))
