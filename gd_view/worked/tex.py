"""Numbers, vectors and sums as TeX, in the visitor's symbol and decimals."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.phrases import counted
from gd_core.teaching.worked import WorkedStep

MOST_FEATURES = 8


@dataclass(frozen=True)
class Stage:
    title: str
    sentence: str
    formulas: list[str]


@dataclass(frozen=True)
class Tex:
    problem: Problem
    symbol: str  # "beta", "theta" or "wb"
    decimals: int
    most_features: int = MOST_FEATURES

    @property
    def most(self) -> int:
        """How many coefficients can be written out."""
        return self.most_features + self.problem.intercept

    @property
    def left_out(self) -> str:
        """A sentence that owns up to the features that are not written out, if there are any."""
        count = self.problem.n_parameters - self.most
        return f"Not written out: {counted(count, 'more feature')}." if count > 0 else ""

    @property
    def beta(self) -> str:
        """The vector of all coefficients."""
        return r"\mathbf{w}" if self.symbol == "wb" else rf"\{self.symbol}"

    @property
    def slopes_only(self) -> str:
        """The identity matrix, less the intercept's 1 if there is one."""
        return "D" if self.problem.intercept else "I"

    def entry(self, j: int) -> str:
        if self.symbol == "wb":
            return f"w_{self.index(j)}" if self.index(j) else "b"
        return f"{self.beta}_{self.index(j)}"

    @property
    def shown(self) -> range:
        """The coefficients that are written out."""
        return range(min(self.problem.n_parameters, self.most))

    @property
    def has_more_columns(self) -> bool:
        return self.problem.n_parameters > self.most

    def index(self, j: int) -> int:
        return j + (not self.problem.intercept)

    def plain(self, value: float) -> str:
        return re.sub("^-", "−", self._digits(value))

    def _digits(self, value: float) -> str:
        """Fixed decimals, with more where they would hide a small number. Halves round up."""
        if not math.isfinite(value):
            return str(value)
        # Fourteen digits, so that 2.3453125 is a half even when it was computed as 2.34531249….
        exact = Decimal(f"{value:.13e}")
        if value and not 1e-6 <= abs(value) < 1e10:
            context = Context(1 + max(1, min(self.decimals, 4)), ROUND_HALF_UP)
            return f"{context.normalize(exact):e}".replace("e+", "e")
        places = max(self.decimals, 1 - exact.adjusted() if 0 < abs(value) < 0.1 else 0)
        text = f"{exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP):f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
        return "0" if text == "-0" else text

    def number(self, value: float) -> str:
        return powered(self._digits(value))

    def factor(self, value: float) -> str:
        """A number inside a product or after a minus."""
        text = self.number(value)
        return f"({text})" if text.startswith("-") or "times" in text else text

    def column(self, values: Floats, is_cut: bool = False) -> str:
        return _bracketed(
            [[self.number(value)] for value in values] + ([[r"\vdots"]] if is_cut else [])
        )

    def coefficients(self, values: Floats) -> str:
        return self.column(values[: self.most], len(values) > self.most)

    def matrix(self, values: Floats, more_rows: bool, more_columns: bool) -> str:
        rows = [[*map(self.number, row), *([r"\cdots"] if more_columns else [])] for row in values]
        return _bracketed(rows + ([[r"\vdots"] * len(rows[0])] if more_rows else []))

    def products(self, left: Iterable[float], right: Iterable[float], is_cut: bool) -> str:
        pairs = zip(left, right, strict=False)
        return added([rf"{self.factor(a)} \cdot {self.factor(b)}" for a, b in pairs], is_cut)

    def cost_factor(self, n: str) -> str:
        below = {"half-mse": rf"2 \cdot {n}" if n.isdigit() else f"2{n}", "mse": n, "half-sse": "2"}
        return rf"\frac{{1}}{{{below[self.problem.cost]}}}" if self.problem.cost in below else "1"

    def gradient_factor(self, n: str) -> str:
        above = {"half-mse": "1", "mse": "2"}.get(self.problem.cost)
        return rf"\frac{{{above}}}{{{n}}}" if above else "2" if self.problem.cost == "sse" else ""


def powered(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa


def added(terms: Sequence[str], is_cut: bool) -> str:
    return " + ".join([*terms, *([r"\cdots"] if is_cut else [])])


def _bracketed(rows: Sequence[Sequence[str]]) -> str:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def course_of_cost(step: WorkedStep) -> str:
    """The verb in “J … from … to …”."""
    if step.next_cost == step.cost:
        return "goes"
    return "falls" if step.next_cost < step.cost else "rises"
