"""What the checks of the exact fit show. A green mark needs a test that could have failed."""

import math
from dataclasses import dataclass

from gd_core import Assumptions
from gd_core.phrases import quoted
from gd_core.theory.causes import HIGH_VIF
from gd_view.wording.numbers import number, told_apart

SIGNIFICANCE = 0.05
CHECKED = ("Linearity", "Constant variance", "Normal errors", "Independent features")
FEWEST_ROWS = 20  # with fewer, these tests pass almost anything


@dataclass(frozen=True)
class Finding:
    holds: bool | None  # None where the lab cannot tell
    sentence: str

    @property
    def title(self) -> str:
        return {True: "Looks fine", False: "Take care", None: "Cannot tell"}[self.holds]


def findings(found: Assumptions, rows: int, rank: int) -> list[Finding]:
    """For linearity, constant variance, normality and independent features."""
    if math.isnan(found.breusch_pagan_p):
        untested = Finding(None, "The fit is perfect, so there are no errors to test.")
        straight = Finding(True, "The model passes through every row.")
        if rows <= rank + 1:
            straight = Finding(None, f"{rank} coefficients fit so few rows whatever their shape.")
        return [straight, untested, untested, _overlap(found)]
    p, column = found.bend
    along = f" along {quoted(column)}" if column else ""
    linearity = _tested(
        p,
        "RESET" if len(found.column_p) == 1 else "adjusted RESET",
        rows,
        "No bend shows along the fitted values or any feature",
        f"The errors follow a curve{along}, so the model misses part of the pattern",
    )
    if linearity.holds is False:
        later = Finding(None, "The missed curve distorts the errors, so mend that first.")
        return [linearity, later, later, _overlap(found)]
    spread = _tested(
        found.breusch_pagan_p,
        "Breusch–Pagan",
        rows,
        "Nothing shows that the errors' spread changes",
        "The errors' spread changes with the features",
    )
    shape = _tested(
        found.jarque_bera_p,
        "Jarque–Bera",
        rows,
        "The errors look normal",
        "The errors are not normal",
    )
    if abs(found.mean_residual) > 2 * found.residual_sd / math.sqrt(rows):
        shape = Finding(
            False, f"The errors average {number(found.mean_residual)}, not 0: fit an intercept."
        )
    return [linearity, spread, shape, _overlap(found)]


def _tested(p: float, test: str, rows: int, passed: str, failed: str) -> Finding:
    if math.isnan(p):
        return Finding(None, f"There are too few rows, or different fitted values, for {test}.")
    result = f"({test} {'p < 0.001' if p < 0.001 else f'p = {told_apart(p, SIGNIFICANCE)}'})"
    if p < SIGNIFICANCE:
        return Finding(False, f"{failed} {result}.")
    if rows < FEWEST_ROWS:
        return Finding(None, f"{rows} rows are too few to be sure {result}.")
    return Finding(True, f"{passed} {result}.")


def _overlap(found: Assumptions) -> Finding:
    worst, name = float(found.vif.max()), quoted(found.vif.idxmax())
    if math.isinf(worst):
        return Finding(
            False,
            f"{name} follows exactly from the other features, so its coefficient means nothing.",
        )
    if worst > HIGH_VIF:
        return Finding(
            False,
            f"{name} nearly follows from the others (VIF {number(worst)}), so its coefficient "
            "is shaky.",
        )
    return Finding(
        True,
        f"No feature repeats the others: the largest VIF is {number(worst)}, under {HIGH_VIF}.",
    )
