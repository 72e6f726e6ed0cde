"""Several models side by side: their table, and which of them is best."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import mode

import numpy as np
import pandas as pd

from gd_core import CrossValidation, Model, Problem
from gd_core.analysis.cross_validation import within_one_standard_error
from gd_core.analysis.penalties import Penalty
from gd_core.analysis.scores import summary_scores
from gd_core.lazy import lazy
from gd_core.phrases import counted, listed, short
from gd_core.problem.formulas import degree_of, with_degree
from gd_view.wording import labels
from gd_view.wording.cross_validation import penalty_named
from gd_view.wording.numbers import number


@dataclass(frozen=True, eq=False)
class Compared:
    name: str
    problem: Problem
    model: Model
    penalty: Penalty
    method: str
    validated: CrossValidation | None  # None for a descent that did not end at the exact fit
    is_cut_short: bool = False

    @lazy
    def rows(self) -> Hashable:
        """Equal for models that predict the same target on the same rows."""
        positions = np.asarray(self.problem.require_rows("Comparing").positions)
        return self.problem.design.target, len(positions), hash(positions.tobytes())


def on_like_rows(models: Sequence[Compared]) -> list[Compared]:
    """The most that have the same rows and target; in a tie, those with the most rows."""
    usual = mode(one.rows for one in sorted(models, key=lambda one: -one.problem.n_rows))
    return [one for one in models if one.rows == usual]


def ranked(models: Sequence[Compared]) -> list[tuple[Compared, CrossValidation]]:
    return [(one, one.validated) for one in on_like_rows(models) if one.validated]


def comparison(models: Sequence[Compared]) -> pd.DataFrame:
    rows = []
    for one in models:
        problem, validated = one.problem, one.validated
        penalty = penalty_named(one.penalty)
        row: dict[str, object] = {
            "Model": one.name,
            "Target": str(problem.design.target),
            "Terms": _terms(problem),
            "Training rows": problem.n_rows,
            "Penalty": penalty,
            "Scaling": labels.SCALINGS[problem.scaling],
            "Method": one.method,
        }
        for part, summary in {"Training": problem.summary, "Test": problem.test_summary}.items():
            if summary is not None:
                found = summary_scores(one.model, summary)
                row |= {f"{part} MSE": found.mse, f"{part} R²": round(found.r_squared, 14) + 0.0}
        row["CV MSE"] = validated.mse if validated else math.nan
        row["CV std. error"] = validated.std_error if validated else math.nan
        rows.append(row)
    return pd.DataFrame(rows)


def _terms(problem: Problem) -> str:
    design = problem.design
    inputs, degree = list(map(str, design.inputs)), degree_of(design.features, design.inputs)
    numeric = [name for name in inputs if name not in design.levels]
    told = ", ".join(map(str, design.features))
    if degree > 1 and tuple(design.features) == with_degree(inputs, inputs, numeric, degree):
        levels = "".join(f", {name}" for name in inputs if name in design.levels)
        told = f"{', '.join(numeric)} to degree {degree}{levels.replace(',', ';', 1)}"
    return told if problem.intercept else f"{told}; no intercept"


def at_a_glance(models: Sequence[Compared]) -> list[list[str]]:
    """Later models' terms are told by how they differ from the first's, where that is shorter."""
    table = comparison(models)
    for place, one in enumerate(models):
        change = _changed_terms(one, models[0]) if place else ""
        if change and len(change) < len(str(table.loc[place, "Terms"])):
            table.loc[place, "Terms"] = change
    return as_shown(table, 120)


def _changed_terms(one: Compared, first: Compared) -> str:
    """Empty if it takes more than a few names to say."""
    own, theirs = (m.problem.design.features for m in (one, first))
    less, more = ([n for n in a if n not in b] for a, b in ((theirs, own), (own, theirs)))
    if one.problem.intercept != first.problem.intercept:
        return ""
    if len(own) < min(len(less + more), 3):
        return f"only {listed(labels.distinct(own, 22))}"
    if len(less + more) > 3:
        return ""
    changes = ("without", less), ("with", more)
    parts = [f"{word} {listed(labels.distinct(names, 22))}" for word, names in changes if names]
    return ", ".join(parts) or f"as {first.name.lower()}"


def as_shown(table: pd.DataFrame, longest: int) -> list[list[str]]:
    """A column for each model, since there are more facts than models."""
    same = [name for name in ("Target", "Training rows") if table[name].nunique() == 1]

    def cell(value: object) -> str:
        return (
            str(value)
            if not isinstance(value, float)
            else "–"
            if math.isnan(value)
            else number(value, 7)
        )

    facts = table.drop(columns=same).items()
    return [[str(name), *labels.distinct(map(cell, column), longest)] for name, column in facts]


def coefficients(models: Sequence[Compared]) -> list[list[str]]:
    """In original units, with a column for each model."""
    each = [
        ({"intercept": one.model.intercept} if one.problem.intercept else {})
        | one.model.coef.to_dict()
        for one in models
    ]
    rows = [
        [short(name, 40), *(number(own[name], 7) if name in own else "" for own in each)]
        for name in dict.fromkeys(name for own in each for name in own)
    ]
    return [["Coefficient", *(one.name for one in models)], *rows]


def in_a_key(one: Compared, models: Sequence[Compared]) -> str:
    told = differences(one, models)
    return f"{one.name}: {', '.join(told)}" if told else one.name


def differences(one: Compared, models: Sequence[Compared]) -> list[str]:
    """Up to two things that tell it from the first model, or the first from the others."""
    first = models[0]
    traits = {
        m: (
            _degree(m.problem),
            penalty_named(m.penalty) if any(m.penalty) else "no penalty",
            f"{labels.SCALINGS[m.problem.scaling]} scaling".replace("None", "no"),
            ", ".join(m.method.split(", ")[:2]),  # with its α, but not its steps
        )
        for m in models
    }
    rivals = models if one is first else [first]
    told = [
        own for j, own in enumerate(traits[one]) if any(traits[rival][j] != own for rival in rivals)
    ]
    terms = [set(m.problem.design.features) for m in (one, first)]
    if terms[0] != terms[1] and traits[one][0] == traits[first][0]:
        told.insert(0, _changed_terms(one, first) or counted(len(terms[0]), "term"))
    return told[:2]


def _degree(problem: Problem) -> str:
    return f"degree {degree_of(problem.design.features, problem.design.inputs)}"


def on_comparison(models: Sequence[Compared]) -> str:
    rivals, told = ranked(models), []
    if len(models) == 1:
        told.append("Keep a model, change its terms or its penalty, and keep that one too.")
    elif len(rivals) > 1:
        best, tied = within_one_standard_error([result for _, result in rivals])
        lowest = [one for one, result in rivals if math.isclose(result.mse, rivals[best][1].mse)]
        names = listed([lowest[0].name, *(one.name.lower() for one in lowest[1:])], 8)
        told.append(f"{names} {'share' if lowest[1:] else 'has'} the lowest cross-validated MSE.")
        alike = [rivals[place][0] for place in tied]
        if others := [one.name.lower() for one in alike if one not in lowest]:
            told.append(f"These rows cannot tell that from {listed(others, 8)}.")
            sizes = [np.count_nonzero(one.model.coef) + one.problem.intercept for one in alike]
            if sizes.count(min(sizes)) == 1:
                simplest = alike[sizes.index(min(sizes))]
                told.append(f"Of those, {simplest.name.lower()} has the fewest coefficients.")
    if apart := [one.name.lower() for one in models if one not in on_like_rows(models)]:
        told.append(f"Not ranked, for having other rows or another target: {listed(apart, 8)}.")
    if unfinished := [one.name.lower() for one in models if not one.validated]:
        told.append(f"Not cross-validated, as descent did not arrive: {listed(unfinished, 8)}.")
    return " ".join(told)
