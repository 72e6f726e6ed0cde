"""Symbols and numbers as HTML, each in its quantity's colour. The colours are in worked.css."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from gd_core.phrases import quoted
from gd_view.wording import labels
from gd_view.wording.numbers import exact
from gd_view.worked.tex import Tex

# By the names in the loop.
_QUANTITIES = {"y_hat": "prediction", "errors": "error", "gradient": "gradient"}
_QUANTITIES |= {"velocity": "gradient"} | dict.fromkeys(["beta", "theta", "w"], "beta")


def coloured(quantity: str, markup: str) -> str:
    return f'<span class="gd-of-{quantity}">{markup}</span>'


def letter(name: str, index: object = "", quantity: str = "data") -> str:
    return coloured(quantity, f"<i>{name}</i>" + (f"<sub>{index}</sub>" if index != "" else ""))


def fraction(above: str, below: str) -> str:
    parts = f'<span>{above}</span><span class="gd-unseen"> over </span><span>{below}</span>'
    return f'<span class="gd-fraction">{parts}</span>'


def added(terms: Iterable[str], is_cut: bool = False) -> str:
    """A line may break between terms, but not inside one."""
    return " + ".join([*(f'<span class="gd-term">{one}</span>' for one in terms), *"⋯" * is_cut])


def code(line: str) -> str:
    def word(found: re.Match[str]) -> str:
        return coloured(_QUANTITIES[found[0]], found[0]) if found[0] in _QUANTITIES else found[0]

    marked = re.sub(r"\w+", word, escape(line))
    return f"<code>{marked}</code>"


def y_hat(index: object = "") -> str:
    return letter("ŷ", index, "prediction")


def error(index: object = "") -> str:
    return letter("e", index, "error")


def velocity(index: object = "") -> str:
    return letter("v", index, "gradient")


def setting(value: float) -> str:
    """α, λ and their like: as she typed them, or to seven digits if they were worked out."""
    return text if len(text := exact(value)) <= 14 else exact(float(f"{value:.7g}"))


X, X_TURNED, J = letter("X"), f"{letter('X')}<sup>T</sup>", letter("J")
ALPHA, LAMBDA, MU = letter("α"), letter("λ"), letter("μ")
GRADIENT = coloured("gradient", "∇<i>J</i>")
OVER_ROWS = '<span class="gd-sigma">Σ</span><sub>i</sub>'
OVER_COLUMNS = '<span class="gd-sigma">Σ</span><sub>j</sub>'


@dataclass(frozen=True)
class Notation(Tex):
    """Her conventions. `j` is a coefficient's position, or the letter j for any of them."""

    @property
    def has_b(self) -> bool:
        return self.symbol == "wb" and self.problem.intercept

    @property
    def vector(self) -> str:
        return letter(labels.SYMBOLS[self.symbol], quantity="beta")

    @property
    def penalised(self) -> str:
        """The vector, with 0 for the intercept."""
        return letter("D") * self.problem.intercept + self.vector

    def coefficient(self, j: int | str, quantity: str = "beta") -> str:
        index = j if isinstance(j, str) else self.index(j)
        if self.has_b and index == 0:
            return letter("b", quantity=quantity)
        return letter(labels.SYMBOLS[self.symbol], index, quantity)

    def slope(self, j: int | str) -> str:
        return coloured("gradient", f"∂<i>J</i>/∂{self.coefficient(j, 'gradient')}")

    def name(self, j: int) -> str:
        """Of a column, escaped."""
        return escape(quoted(self.problem.parameter_names[j]) if self.index(j) else "the intercept")

    def value(self, value: float, quantity: str = "data") -> str:
        return coloured(quantity, self.plain(value))

    def operand(self, value: float, quantity: str = "data") -> str:
        """A number inside a product or after a minus."""
        text = self.plain(value)
        return coloured(quantity, f"({text})" if text.startswith("−") else text)

    def gives(self, value: float, quantity: str = "data") -> str:
        """The end of a sum, which owns up to being rounded."""
        is_exact = math.isclose(float(self.plain(value).replace("−", "-")), value, rel_tol=1e-12)
        sign = "=" if is_exact else "≈"
        return f'<span class="gd-term">{sign} {self.value(value, quantity)}</span>'

    def dot(self, xs: Sequence[float], others: Sequence[float], of: str, is_cut: bool) -> str:
        pairs = zip(xs, others, strict=False)
        return added((f"{self.operand(x)}×{self.operand(other, of)}" for x, other in pairs), is_cut)

    def of_cost(self, n: str) -> str:
        """The factor in front of the squared errors; empty for 1."""
        below = {"half-mse": f"2×{n}" if n[0].isdigit() else f"2{n}", "mse": n, "half-sse": "2"}
        return fraction("1", below[self.problem.cost]) if self.problem.cost in below else ""

    def of_gradient(self, n: str) -> str:
        above = {"half-mse": "1", "mse": "2"}.get(self.problem.cost)
        return fraction(above, n) if above else "2" if self.problem.cost == "sse" else ""


def times(factor: str, markup: str, is_a_sum: bool = False) -> str:
    """`markup` alone if there is no factor."""
    if not factor:
        return markup
    return f"{factor} ({markup})" if is_a_sum else f"{factor} {markup}"
