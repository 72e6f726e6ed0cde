"""A run's verdict in words: what happened, why, what lies ahead, and the cure."""

from collections.abc import Sequence
from dataclasses import dataclass

import gd_core as gd
from gd_core.analysis.blame import LONG, TINY, Trouble, blame
from gd_core.analysis.cure import COMFORTABLE, Cure, round_down, suggested_alpha
from gd_core.phrases import counted, listed, quoted
from gd_core.rules import decayed
from gd_core.running.run import Ending
from gd_core.running.verdict import CONVERGED_GAP, Verdict, zigzags
from gd_core.theory.causes import (
    Correlated,
    HeavyPenalty,
    Overlapping,
    RareBaseline,
    Uncentred,
    UncentredPower,
    UnequalScales,
    correlations,
    leading_parameters,
    valley_cause,
)
from gd_core.theory.closed_form import overflow_iteration
from gd_core.theory.rounding import shown_costs
from gd_core.theory.stability import CRAWL, is_past
from gd_core.theory.stopping import GAP
from gd_view.wording import columns, labels
from gd_view.wording.labels import parameter
from gd_view.wording.numbers import exact, number, roughly, told_apart
from gd_view.wording.sentences import first_sentence


@dataclass(frozen=True)
class Account:
    tone: labels.Tone
    headline: str
    said: str
    more: str = ""  # folded away on the page
    gist: str = ""  # for a wall, where the first sentence is not the one that says why

    @property
    def text(self) -> str:
        return f"{self.said} {self.more}".strip()


def account_of(run: gd.Run, cure: Cure | None) -> Account:
    headline = labels.verdict_of(run)
    if run.arrival is not None:
        headline += f" in {counted(run.arrival, 'iteration')}"
        if run.is_forecastable and zigzags(run.problem, run.alpha, run.betas[0]):
            headline += ", zigzagging"
    elif run.verdict is Verdict.STALLED:
        headline += f", at iteration {run.iterations:,}"
    elif run.verdict is Verdict.DIVERGED:
        headline = "Will diverge" if _still_falls(run) else headline
    else:
        headline += f" after {counted(run.iterations, 'iteration')}"
    tone, rest = labels.tone(run.outcome), [_outlook(run, cure), cut_short_note(run)]
    if run.verdict is Verdict.DIVERGED:
        said, *more = _why_diverged(run, run.plan.alpha_limit(run.problem))
        return Account(tone, headline, said, " ".join(filter(None, more + rest)))
    said = " ".join(filter(None, [_cause(run), *rest]))
    why = valley_sentence(run.problem) if run.arrival is None or run.arrival > LONG else ""
    return Account(tone, headline, said, gist=first_sentence(why) if why in said else "")


def _still_falls(run: gd.Run) -> bool:
    """Of a run past the limit, whether the growing direction has yet to take over."""
    return run.ending is not Ending.BLEW_UP and run.costs.max() <= run.costs[0]


def cut_short_note(run: gd.Run) -> str:
    text = f"Cut short at {run.iterations:,} iterations, the most that one run may cost."
    return text if run.ending is Ending.CUT_SHORT else ""


def _dropped(run: gd.Run, cure: Cure) -> list[object]:
    return [name for name in run.spec.features if name not in cure.spec.features]


def _centred(run: gd.Run, cure: Cure) -> list[object]:
    return [name for name in cure.spec.features if name not in run.spec.features]


def cure_label(run: gd.Run, cure: Cure) -> str:
    """Names no column, since a button's label is read as Markdown."""
    steps = []
    if _centred(run, cure):
        steps.append("centre the powers")
    elif dropped := _dropped(run, cure):
        steps.append(f"drop {counted(len(dropped), 'feature')}")
    if cure.spec.ridge != run.problem.ridge:
        steps.append("add ridge")
    if cure.plan.method != run.method:
        steps.append("use batch descent")
    if cure.spec.scaling != run.problem.scaling:
        steps.append("standardise")
    if cure.alpha != run.alpha:
        steps.append(f"set α = {exact(cure.alpha)}")
    if cure.plan.decay != run.plan.decay:
        steps.append("let α decay" if cure.plan.decay else "drop the decay")
    if cure.plan.start == "zeros" and run.betas[0].any():
        steps.append("start from zeros")
    if cure.plan.max_iter and cure.plan.max_iter > run.iterations:
        steps.append("run longer")
    label = ", ".join(steps) or "run to the optimum"
    return label[0].upper() + label[1:]


def valley_sentence(problem: gd.Problem) -> str:
    """Why the bowl is a narrow valley; empty if it is not one."""
    match valley_cause(problem):
        case UnequalScales(large, large_size, small, small_size) as scales if scales.is_stark:
            return (
                f"The scales are to blame: {_sized(problem, large, large_size)} dwarfs "
                f"{_sized(problem, small, small_size)}.{_of_powers(problem, large)}"
            )
        case UnequalScales():
            floor = leading_parameters(problem.bowl.directions[:, -1])
            names = listed(parameter(problem, j) for j in floor)
            return f"The valley along {names} is far narrower than with standardised features."
        case Uncentred(first, second):
            return (
                f"{parameter(problem, first)} and {parameter(problem, second)} are both far from "
                "zero, so without an intercept they can hardly be told apart."
            )
        case Correlated(first, second, correlation):
            names = f"{parameter(problem, first)} and {parameter(problem, second)}"
            shown = columns.correlation(correlation)
            return f"{names} move together (correlation {shown}), which no scaling cures."
        case Overlapping(parameters):
            names = listed(parameter(problem, j) for j in parameters)
            return (
                f"Some features nearly follow from the rest, above all {names}. No scaling "
                "cures that."
            )
        case HeavyPenalty():
            return (
                f"Ridge λ = {exact(problem.ridge)} makes the bowl far steeper along the slopes "
                "than along the intercept, which it spares."
            )
        case UncentredPower(power, column):
            return (
                f"{quoted(power)} moves almost exactly with {quoted(column)}, which lies far from "
                "zero. Centring it first cures that."
            )
        case RareBaseline(column, rows):
            levels = problem.design.levels[column]
            return (
                f"{quoted(column)} has {len(levels):,} levels, each measured against "
                f"{quoted(levels[0])}, which has only {counted(rows, 'row')}. No scaling "
                "cures that."
            )
    return ""


def _of_powers(problem: gd.Problem, index: int) -> str:
    formula = problem.design.formulas.get(problem.parameter_names[index])
    return " Powers are the best case for scaling." if formula and formula.power else ""


def _sized(problem: gd.Problem, index: int, size: float) -> str:
    if problem.intercept and index == 0:
        return "the intercept's column of ones"
    return f"{parameter(problem, index)} (typically {number(float(f'{size:.2g}'))})"


def _steepest(problem: gd.Problem) -> str:
    names = leading_parameters(problem.bowl.directions[:, 0])
    return listed(parameter(problem, j) for j in names)


def _cause(run: gd.Run) -> str:
    problem, alpha = run.problem, exact(run.alpha)
    limit, lowest = run.plan.alpha_limit(problem), problem.bowl.lowest
    left = float(shown_costs(problem, problem.bowl.excess(run.betas[-1])))
    above = f"J is still {number(left)} above its minimum"
    match run.verdict:
        case _ if run.outcome.is_nearly_there:
            ended = "The stopping rule fired" if run.ending is Ending.TOLERANCE else "It ended"
            return (
                f"{ended} within {number(run.gap, 2)} σ of the optimum: {above}, "
                f"{number(lowest, 4)}."
            )
        case Verdict.CONVERGED if run.arrival is not None:
            reached = (
                f"The cost {'fell to' if run.arrival else 'starts at'} its minimum, "
                f"{number(lowest, 4)}."
            )
            if (peak := run.costs.max()) > 2 * run.costs[0] and run.arrival:
                reached += f" On the way it shot up to {number(peak, 2)}"
                reached += ", until α had decayed." if run.plan.decay else "."
            if problem.ridge:
                reached += (
                    f" That includes ridge λ = {exact(problem.ridge)}, which shrinks the slopes."
                )
            if run.iterations > run.arrival:
                reached += f" It then ran on, to iteration {run.iterations:,}."
            if not problem.bowl.is_unique:
                reached += f" {columns.dependence(problem)}"
            if run.arrival > 5 * COMFORTABLE:
                return f"{reached} That was slow. {_why_slow(run)}".strip()
            if run.arrival > LONG and run.is_forecastable:
                why = valley_sentence(problem) or _laggards(run)
                slow = " That was slow." * (run.arrival > COMFORTABLE)
                reached += f"{slow} {why}" if why else ""
            if limit is None or not problem.bowl.is_unique:
                return reached
            return f"{reached} Any α past {told_apart(limit, run.alpha)} would blow up."
        case Verdict.STALLED if run.plan.stop == GAP:
            return f"It came within tol = {number(run.plan.tol)} of the optimum, but {above}."
        case Verdict.STALLED:
            why = valley_sentence(problem) or f"The tolerance is too loose for α = {alpha}."
            return f"The steps became small, but {above}. {why}"
        case Verdict.NOISY if run.method.rescales_steps:
            return f"{run.method.title}'s steps stay too long to settle at α = {alpha}: {above}."
        case Verdict.NOISY:
            rows = counted(run.method.rows_per_step(problem), "row")
            late = problem.bowl.excess(run.betas[len(run.costs) * 3 // 4 :])
            return (
                f"Each step sees only {rows}, so the cost keeps wavering, up to "
                f"{number(late.max(), 2)} above its minimum of {number(lowest, 4)}."
            )
        case Verdict.OSCILLATING if run.costs[-1] > run.costs[0] and not run.is_forecastable:
            return f"At α = {alpha} the steps are so long that J ends above where it began."
        case Verdict.OSCILLATING if run.method.coasts:
            return f"Its steps overshoot, and {above}. {valley_sentence(problem)}".strip()
        case Verdict.OSCILLATING:
            jumps = f"Each step jumps across the valley, along {_steepest(problem)}"
            if limit is None:
                return f"{jumps}."
            return (
                f"{jumps}: α = {alpha} is past {told_apart(limit / 2, run.alpha)}, half the limit."
            )
    return f"{above}. {_why_slow(run)}".strip()


def _laggards(run: gd.Run) -> str:
    """Where there is no valley to blame, the coefficients that held the run up."""
    problem, found = run.problem, blame(run)
    if found is None or found.trouble is not Trouble.LAG:
        return ""
    told = f"Last to settle: {listed(parameter(problem, j) for j in found.parameters)}"
    terms = [j - problem.intercept for j in found.parameters]
    if len(terms) == 2 and min(terms) >= 0 and abs(r := correlations(problem)[*terms]) >= 0.5:
        told += f", whose columns move together (correlation {columns.correlation(r)})"
    return f"{told}."


def _why_diverged(run: gd.Run, limit: float | None) -> list[str]:
    """The cause in one sentence, and then the details."""
    problem, alpha = run.problem, exact(run.alpha)
    if limit is None or not is_past(run.alpha, limit):
        rise = f"from {number(run.costs[0])} to {told_apart(run.costs.max(), run.costs[0])}"
        peak = f": the cost shot up {rise}" if run.iterations else ""
        return [f"α = {alpha} is too large for these steps{peak}.", valley_sentence(problem)]
    past = f"α = {alpha} is past this data's limit of {told_apart(limit, run.alpha)}"
    if run.is_forecastable:
        growth = told_apart(2 * run.alpha / limit - 1, 1)
        past += (
            f": each step overshoots, and the distance along {_steepest(problem)} grows {growth}×"
        )
    scales = valley_sentence(problem) if isinstance(valley_cause(problem), UnequalScales) else ""
    so_far = "The cost has not risen yet, but it will." if _still_falls(run) else ""
    return [f"{past}. {so_far}".strip(), scales, _overflow(run)]


def _overflow(run: gd.Run) -> str:
    if not run.is_forecastable:
        return ""
    at = overflow_iteration(run.problem, run.alpha, run.betas[0])
    return f"Your own program would print “inf” for J at iteration {roughly(at)}." if at else ""


def _why_slow(run: gd.Run) -> str:
    problem = run.problem
    if not run.is_forecastable:
        if run.plan.decay:
            last = decayed(run.alpha, run.plan.decay, run.iterations)
            peak = run.costs.max()
            burst = f"It first shot up to {number(peak, 2)}. " if peak > 2 * run.costs[0] else ""
            return f"{burst}By now α has decayed to {number(last, 2)}. {valley_sentence(problem)}"
        usual = round_down(run.method.suggested_alpha(problem, run.betas[0]))
        if run.alpha < usual / TINY:
            return f"α = {exact(run.alpha)} takes tiny steps; {exact(usual)} suits this method."
        return valley_sentence(problem) or "It ran out of iterations."
    room = suggested_alpha(problem)
    valley = valley_sentence(problem)
    # Where the scales are to blame, a larger α would only reach the valley's floor sooner.
    if run.alpha < room / (100 if isinstance(valley_cause(problem), UnequalScales) else 3):
        is_tiny = run.alpha < round_down(CRAWL * gd.stability(problem).alpha_limit, 1)
        steps = "takes tiny steps" if is_tiny else "is safe, but cautious"
        return f"α = {exact(run.alpha)} {steps}; this data allows {exact(room)}. {valley}"
    if valley or run.verdict is Verdict.CONVERGED:
        return valley
    return "It is on its way, but ran out of iterations."


def _outlook(run: gd.Run, cure: Cure | None) -> str:
    parts = []
    if run.is_forecastable and run.arrival is None and run.verdict is not Verdict.DIVERGED:
        needed = gd.forecast(run.problem, run.alpha, run.betas[0])
        if needed is None:
            parts.append("At this α it never arrives")
        elif needed > run.iterations and run.ending is not Ending.ARRIVED:
            more = needed - run.iterations
            parts.append(f"It needs {roughly(more)} more iteration{'s' if needed != 1 else ''}")
    elif run.verdict is Verdict.DIVERGED and run.is_forecastable:
        safe = suggested_alpha(run.problem)
        needed = gd.forecast(run.problem, safe, run.betas[0])
        if needed is not None and (cure is None or cure.alpha != safe):
            count = f"{roughly(needed)} iteration{'s' if needed != 1 else ''}"
            parts.append(f"A safe α = {exact(safe)} would take {count}")
    if cure is not None and cure.plan.decay:
        rescaled = "standardising and " if cure.spec.scaling != run.problem.scaling else ""
        parts.append(
            f"In a trial, {rescaled}α = {exact(cure.alpha)} / (1 + t/{exact(cure.plan.decay)}) "
            "brought it "
            f"within {number(CONVERGED_GAP)} σ of the optimum in {cure.iterations:,} iterations"
        )
    elif cure is not None and (change := _condition(run, cure)):
        count = roughly(cure.iterations)
        noun = "iteration" if cure.iterations == 1 else "iterations"
        parts.append(f"{count} {change}" if parts else f"It converges in {count} {noun} {change}")
    return "; ".join(parts) + "." if parts else ""


def _condition(run: gd.Run, cure: Cure) -> str:
    if centred := _centred(run, cure):
        more = (
            ", which adds a lower power to the model"
            if len(centred) > len(_dropped(run, cure))
            else ""
        )
        return f"with {listed(map(quoted, centred), 3)} instead{more}"
    if dropped := _dropped(run, cure):
        return f"without {listed(map(quoted, dropped), 3)}"
    if cure.spec.scaling != run.problem.scaling:
        batch = " and use batch descent" if cure.plan.method != run.method else ""
        return f"if you standardise{batch}" + (
            ", which with ridge changes the answer" if run.problem.ridge else ""
        )
    if cure.plan.method != run.method:
        return "with batch descent"
    steady = "with no decay" if run.plan.decay else ""
    if cure.plan.start == "zeros" and run.betas[0].any():
        steady = f"from zeros {steady}".strip()
    return f"at α = {exact(cure.alpha)} {steady}".strip() if cure.alpha != run.alpha else steady


def ridge_offer(cure: Cure) -> str:
    return (
        f"Ridge with λ = {exact(cure.spec.ridge)} settles overlapping columns, in "
        f"{counted(cure.iterations, 'iteration')}. But it changes the answer: it shrinks the "
        "slopes."
    )


def centring_offer(features: Sequence[object], cure: Cure) -> str:
    centred = listed((quoted(name) for name in cure.spec.features if name not in features), 3)
    if len(cure.spec.features) > len(features):
        return (
            f"Centred, as {centred}, they overlap far less. That adds a lower power to the model."
        )
    return f"The same curve can be drawn with {centred}, which overlaps far less."
