"""What a caller must be told of a problem that was just made. The app says it on the page."""

from typing import TYPE_CHECKING

from gd_core.errors import warn
from gd_core.phrases import listed, quoted

if TYPE_CHECKING:
    from gd_core.problem.problem import Problem


def warn_of(problem: "Problem", names_its_constants: bool) -> None:
    """Rows and chosen columns that were left out, and arguments that play no part."""
    design = problem.design
    if design.dropped_rows:
        held_out = problem.test_summary.n if problem.test_summary else 0
        total = problem.n_rows + held_out + design.dropped_rows
        worst = sorted(design.missing, key=design.missing.__getitem__, reverse=True)
        columns = listed(f"{quoted(name)} has {design.missing[name]:,}" for name in worst)
        warn(
            f"{design.dropped_rows:,} of {total:,} rows were dropped for a missing, infinite or "
            f"undefined value: {columns}. Fill those values in, or leave the column or rows out."
        )
    if design.constant and names_its_constants:
        warn(f"Left out for being constant: {listed(map(quoted, design.constant))}.")
    if problem.ddof and problem.scaling != "standard":
        warn(f"ddof plays no part under scaling={problem.scaling!r}, which uses no σ.")
    if problem.rows is None and (design.seed or design.split != "lab"):
        warn("seed and split play no part: rows that are not kept have no test share or folds.")
    elif design.seed and design.split == "sklearn" and not design.test_share:
        warn("seed plays no part without a test share. To shuffle folds, give cross_validate one.")
