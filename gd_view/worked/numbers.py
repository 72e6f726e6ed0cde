"""An iteration's numbers as tables, from left to right as they are made."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from gd_core.arrays import Floats
from gd_core.data.reader.names import name_key
from gd_core.phrases import counted, isolated, raised
from gd_core.teaching.worked import WorkedStep
from gd_view.wording import labels
from gd_view.wording.numbers import number
from gd_view.worked import notation as n
from gd_view.worked.notation import Notation, error, letter, velocity, y_hat
from gd_view.worked.steps import Beat
from gd_view.worked.sums import Sum, opening, sums_of

LONGEST_NAME = 26
SUM_DIGITS = 5  # of a sum over many rows, which would else widen every column of X
_MARGIN = '<td class="gd-margin"></td>'


def numbers_sheet(hers: Notation, step: WorkedStep, beat: Beat) -> dict[str, Any]:
    """What scripts/worked.js shows. Numbers still to come are blank."""
    sums = {cell: one for cell, one in sums_of(hers, step).items() if one.beat <= beat}
    first, said = opening(hers, step, beat, sums)
    tables = _Tables(hers, step, sums).markup()
    name = f"The numbers of iteration {step.iteration:,}. The arrow keys move among them."
    return {
        "markup": f'<div class="gd-table gd-working" role="group" aria-label="{name}">'
        f'<div class="gd-product">{tables}</div></div>'
        f'<div class="gd-sum" aria-live="polite">{_said(said)}</div>',
        "sums": {cell: {"markup": _said(one), "parts": one.parts} for cell, one in sums.items()}
        | {"": {"markup": _said(said), "parts": said.parts}},
        "opening": first,
    }


def _said(one: Sum) -> str:
    return f'<p>{one.words}</p><p class="gd-maths">{one.working}</p>'


def _shortened(names: Sequence[str]) -> list[str]:
    """Their first whole words, unless those fail to tell them apart."""
    first_words = re.compile(rf"(.{{8,{LONGEST_NAME}}})[ _].*", re.DOTALL)
    cut = [
        found[1] + "…" if len(name) > LONGEST_NAME and (found := first_words.match(name)) else name
        for name in map(raised, names)
    ]
    if len(set(cut)) < len(cut) or max(map(len, cut)) > LONGEST_NAME + 1:
        return labels.distinct(names, LONGEST_NAME)
    return [isolated(name) for name in cut]


def _head(name: str, symbol: str, whole: str = "") -> str:
    title = f' title="{escape(whole)}"' if whole else ""
    # An underscore is as good a place as a space for a narrow column's name to break.
    name = escape(name).replace("_", "_<wbr>").replace("=", "=<wbr>")
    large = f'<strong class="gd-maths">{symbol}</strong>'
    return f'<th scope="col"{title}><small>{name}</small> {large}</th>'


def _row_head(markup: str, is_seen: bool) -> str:
    inner = markup if is_seen else f'<span class="gd-unseen">{markup}</span>'
    return f'<th scope="row">{inner}</th>'


@dataclass(frozen=True)
class _Tables:
    hers: Notation
    step: WorkedStep
    sums: dict[str, Sum]

    def markup(self) -> str:
        """In groups, between which a narrow screen breaks the line."""
        hers, step = self.hers, self.step
        target = str(hers.problem.design.target)
        target = "truth" if name_key(target) == "y" else _shortened([target])[0]
        errors = self._by_row("error", "→", "errors", error(), step.errors)
        groups = [
            [self._x()],
            [self._by_coefficient("beta", "×", "current", hers.vector, step.beta)],
            [
                self._by_row("prediction", "→", "predictions", y_hat(), step.predictions),
                self._by_row("y", "−" if errors else "", target, letter("y"), step.y),
                errors,
            ],
            [
                self._by_coefficient("gradient", "→", "gradient", n.GRADIENT, step.gradient),
                self._by_coefficient("velocity", "→", "velocity", velocity(), step.next_velocity)
                * bool(step.momentum),
                self._by_coefficient("next", "→", "new", hers.vector, step.next_beta),
            ],
        ]
        return "".join(f'<div class="gd-group">{"".join(one)}</div>' for one in groups if any(one))

    def _cell(self, cell: str, value: float) -> str:
        text, kind = self.hers.plain(value), cell.partition("-")[0]
        if kind == "sum" and self.step.is_cut:
            text = min(text, number(value, SUM_DIGITS).replace(",", ""), key=len)
        if cell not in self.sums:
            # As wide as its number, so that nothing moves when that comes.
            width = len(text) - 0.5 * ("." in text)
            return f'<td><span class="gd-blank" style="width:{width}ch"></span></td>'
        same = {"next": "beta", "sum": "gradient", "velocity": "gradient"}
        quantity = "data" if kind in ("x", "y", "cost") else same.get(kind, kind)
        return f'<td class="gd-of-{quantity}" data-cell="{cell}" tabindex="-1">{text}</td>'

    def _x(self) -> str:
        hers, step, problem = self.hers, self.step, self.hers.problem
        whole = problem.parameter_names[: hers.most]
        heads = []
        for j, name in enumerate(_shortened(whole)):
            index = hers.index(j)
            shown = "ones" if not index else "" if name_key(name) == f"x{index}" else name
            heads.append(_head(shown, letter("x", index), whole[j] if index else ""))
        more = "<td>⋯</td>" * hers.has_more_columns
        if more:
            heads.append(_head(f"{problem.n_parameters - hers.most:,} more", "⋯"))
        rows = [
            _row_head(f"{step.rows[i] + 1:,}", True)
            + "".join(self._cell(f"x-{i}-{j}", xs[j]) for j in hers.shown)
            + more
            for i, xs in enumerate(step.X)
        ]
        if step.is_cut:
            rest = counted(len(step.rows) - len(step.y), "more row")
            rows.append(f'{_MARGIN}<td colspan="{len(heads)}" class="gd-rest">⋮ {rest}</td>')
        foot = _row_head(f'<span class="gd-maths">Σ{letter("x")}{error()}</span>', True)
        foot += "".join(self._cell(f"sum-{j}", step.error_sums[j]) for j in hers.shown) + more
        corner = f'<th scope="col"><strong class="gd-maths gd-matrix">{n.X}</strong></th>'
        return _table("X", corner + "".join(heads), rows, foot)

    def _by_row(self, kind: str, sign: str, name: str, symbol: str, values: Floats) -> str:
        step = self.step
        heads = [_row_head(f"row {row + 1:,}", False) for row in step.rows[: len(values)]]
        foot = ""
        if kind == "error":
            whose = "cost" if len(step.rows) == self.hers.problem.n_rows else "this step's"
            label = _row_head(f'<span class="gd-maths gd-ahead">{whose} {n.J}</span>', True)
            foot = label + self._cell("cost", step.step_cost)
        return self._vector(kind, sign, name, symbol, heads, values, step.is_cut, foot)

    def _by_coefficient(self, kind: str, sign: str, name: str, symbol: str, values: Floats) -> str:
        hers = self.hers
        heads = [
            _row_head(
                f'<span class="gd-maths">{hers.coefficient(j)}</span>', kind in ("beta", "next")
            )
            for j in hers.shown
        ]
        return self._vector(kind, sign, name, symbol, heads, values, hers.has_more_columns)

    def _vector(
        self,
        kind: str,
        sign: str,
        name: str,
        symbol: str,
        heads: Sequence[str],
        values: Floats,
        is_cut: bool,
        foot: str = "",
    ) -> str:
        rows = [head + self._cell(f"{kind}-{k}", values[k]) for k, head in enumerate(heads)]
        rows += [f'{_MARGIN}<td class="gd-rest">⋮</td>'] * is_cut
        table = _table(
            f"{name} coefficients" if kind in ("beta", "next") else name,
            f"<td></td>{_head(name, symbol)}",
            rows,
            foot,
        )
        return f'<span class="gd-sign" aria-hidden="true">{sign}</span>{table}'


def _table(name: str, head: str, rows: Sequence[str], foot: str) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    below = f"<tfoot><tr>{foot}</tr></tfoot>" if foot else ""
    return (
        f'<table aria-label="{escape(name)}"><thead><tr>{head}</tr></thead>'
        f"<tbody>{body}</tbody>{below}</table>"
    )
