"""What Check my work says of a diagnosis."""

from collections import Counter

import numpy as np

from gd_core import Diagnosis, Problem, forecast
from gd_core.phrases import counted, listed, quoted, short
from gd_core.running.plan import Plan
from gd_core.teaching.checking.claims import Kind, Role
from gd_core.teaching.checking.findings import Checked, Doubt
from gd_core.teaching.checking.judge import Judge
from gd_view.wording import labels
from gd_view.wording.mistakes import advice
from gd_view.wording.numbers import number, roughly, told_apart

MOST_READ = 12
LINES_TO_COPY = {
    "Python": 'print("iteration", t, "beta =", *np.ravel(beta), "cost =", float(cost))',
    "R": 'cat("iteration", t, "beta =", sprintf("%.9e", beta), sprintf("cost = %.9e\\n", cost))',
    "MATLAB": "fprintf('iteration %d beta =%s cost = %.9e\\n', t, sprintf(' %.9e', beta), cost)",
    "Julia": 'println("iteration $t beta = $(join(Float64.(beta), " ")) cost = $(Float64(cost))")',
}
SETTLED_BY_THE_GRID = Doubt.TABLE, Doubt.UNREAD, Doubt.COUNT
_ON_PAPER = 3  # iterations: with no more, nobody expects the final answer
_SCALED = (
    " Your coefficients are for scaled features, so a library that is given the raw ones shows "
    "others. Use the model has both."
)
_SAMPLED = " Steps from a few rows never quite settle, unless α decays."
_SYMBOLS = {Kind.COST: "J", Kind.STEP_COST: "the batch's J", Kind.TEST_COST: "test J"}


def role_name(role: Role, problem: Problem, symbol: str) -> str:
    if role.kind not in (Kind.COEFFICIENT, Kind.GRADIENT):
        return _SYMBOLS.get(role.kind, role.kind.value)
    name = labels.coefficient_symbol(problem, role.place, symbol)
    return name if role.kind is Kind.COEFFICIENT else f"∂J/∂{name}"


def quantity(one: Checked, problem: Problem, symbol: str) -> str:
    return role_name(Role(one.kind, one.parameter), problem, symbol)


def judgement(
    found: Diagnosis, plan: Plan, problem: Problem, symbol: str
) -> tuple[labels.Tone, str, str]:
    """A tone, a headline and a sentence."""
    if found.doubt:
        return "plain", *_what_would_settle_it(found, plan, problem)
    start = f"Iteration 0, {labels.start(problem, np.array(found.start))}," if found.start else ""
    start = start and f" {start} was taken as your start, in place of the question's."
    if wrong := next((one for one in found.checked if not one.is_right), None):
        said = f"You have {quantity(wrong, problem, symbol)} = {short(wrong.text)}"
        headline = f"First wrong at iteration {wrong.updates:,}"
        return "bad", headline, f"{said}; it should be {number(wrong.right_value, 6)}.{start}"
    updates = {one.updates for one in found.checked}
    which = f" That is iteration {max(updates):,}." if len(updates) == 1 else ""
    return "good", "Correct", f"{_tally(found)} checked, to the digits you gave.{which}{start}"


def _tally(found: Diagnosis) -> str:
    counts = Counter(one.kind.value for one in found.checked)
    return listed(counted(count, noun) for noun, count in counts.items())


def _what_would_settle_it(found: Diagnosis, plan: Plan, problem: Problem) -> tuple[str, str]:
    rival = found.rival
    other = "a mistake"
    if rival and rival.gradient_factor != 1:
        other = f"steps {number(rival.gradient_factor)} times as long"
    elif rival:
        other = f"a mistake (“{advice(rival, problem)[0]}”)"
    both = f"Right code gives these numbers, but so would {other}"
    if found.doubt is Doubt.LIMIT:
        alpha, limit = plan.alpha_on(problem), plan.alpha_limit(problem)
        why = f"α = {number(alpha)} is too large for these rows"
        if limit is not None:
            own, most = told_apart(alpha, limit), told_apart(limit, alpha)
            why = f"α = {own} is past this table's limit, {most}"
        scale = " or scale the features" if problem.scaling == "none" else ""
        return "Right code blows up too", f"{why}. Lower α{scale}, and check again."
    if found.doubt is Doubt.TABLE and not found.read:
        return "What are these numbers?", (
            "They follow neither the right run nor a known mistake. Type them into the table, or "
            "print them with the line to copy."
        )
    if found.doubt is Doubt.TABLE and not any(claim.is_counted for claim in found.read):
        return "Is this what you printed?", (
            "The lab did not find all of these in the right run. Make sure that the Iteration "
            "column is filled in and true, and confirm the table."
        )
    if found.doubt is Doubt.COUNT and not rival:
        return "Are the iterations one out?", (
            "Right code gives these numbers one iteration away from where the table has them."
        )
    return {
        Doubt.TABLE: (
            "Is this what you printed?",
            "Read like this, your numbers are not the right run's. Correct the table where the "
            "lab misread it, and confirm it.",
        ),
        Doubt.UNREAD: (
            "Is this what you printed?",
            f"What is in the table is right: {_tally(found)}. The lab could not place "
            f"{listed(map(quoted, found.unplaced))}. Add any that are results, and confirm it.",
        ),
        Doubt.COUNT: (
            "How many iterations?",
            f"{both}, after another number of iterations. Fill in the Iteration column.",
        ),
        Doubt.DIGITS: ("More digits, please", f"{both}. Give more digits, or more iterations."),
        Doubt.EARLIER: (
            "Give an early iteration too",
            f"{both}. By then both have come to the same place; iteration 1 tells them apart.",
        ),
        Doubt.LATER: (
            "Only the start is here",
            "It is right, but any program begins there. Give the iterations after it too.",
        ),
        Doubt.INTERCEPT: (
            "Give the intercept too",
            "The slopes are right, but a model with no intercept would have the same ones.",
        ),
        Doubt.START: (
            "Where did you start?",
            "Your first row does not follow from the question's start, but your steps from that "
            "row on are right. If you started elsewhere, type that into row 0.",
        ),
    }[found.doubt or Doubt.TABLE]


def where_it_leads(found: Diagnosis, plan: Plan, problem: Problem, symbol: str) -> str:
    """For right work: why it is not the answer that a library gives, if it is not."""
    last = max((one.updates for one in found.checked), default=0)
    if not (found.correct or found.doubt in (Doubt.EARLIER, Doubt.UNREAD)) or last <= _ON_PAPER:
        return ""
    judge = Judge(plan.but(start=found.start or plan.start), problem)
    if judge.blows_up:
        limit = plan.alpha_limit(problem)
        past = "too large" if limit is None else f"past the limit, {number(limit)}"
        return f"The steps are right, but α is {past}. This run will blow up, not arrive."
    start = judge.right.plan.first_beta(problem)
    beta, best = judge.right.at(np.array([last]))[0], problem.bowl.nearest_optimum(start)
    j = int(abs(beta[: len(best)] - best).argmax())
    units = _SCALED if problem.scaling != "none" else ""
    if abs(beta[j] - best[j]) <= 1e-4 * abs(best).max():
        return f"It has arrived at the exact fit.{units}"
    more = _SAMPLED if plan.method.samples_rows(problem) and not plan.decay else ""
    if plan.is_forecastable(problem):
        needed = forecast(problem, plan.alpha_on(problem), start) or 0
        more = f" It needs {roughly(needed)} iterations in all." if needed > last else ""
    name = labels.coefficient_symbol(problem, j, symbol)
    now, end = number(beta[j], 5), number(best[j], 5)
    return (
        f"It is unfinished, so it differs from a library's answer. After {last:,} iterations "
        f"{name} is {now}; the exact fit has {end}.{more}{units}"
    )


def what_was_read(found: Diagnosis, problem: Problem, symbol: str) -> list[list[str]]:
    """A header, then some of the numbers beside the right ones: from near the first wrong one."""
    wrong = next((i for i, one in enumerate(found.checked) if not one.is_right), 0)
    first = max(0, min(wrong - MOST_READ // 3, len(found.checked) - MOST_READ))
    rows = [
        [
            f"{one.updates:,}",
            quantity(one, problem, symbol),
            short(one.text),
            number(one.right_value, 7),
            "✗ wrong" if not one.is_right else "✓" if one.is_exact else "✓ follows from yours",
        ]
        for one in found.checked[first : first + MOST_READ]
    ]
    return [["Iteration", "Number", "Yours", "Right", "Mark"], *rows]
