"""How a run went, judged against the point it is heading for and never by its last step."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.cost import weight
from gd_core.methods import Method
from gd_core.problem.problem import Problem
from gd_core.rules import decayed
from gd_core.theory.closed_form import iterates
from gd_core.theory.stability import is_past
from gd_core.theory.stopping import auto_gap

CONVERGED_GAP = 1e-3
ON_THE_STAR = 0.04  # of the way to the optimum: about the star's radius in a picture
BURST = 100


class Verdict(StrEnum):
    DIVERGED = "diverged"
    CONVERGED = "converged"
    STALLED = "stalled"
    NOISY = "noisy"
    OSCILLATING = "oscillating"
    SLOW = "slow"


@dataclass(frozen=True)
class Outcome:
    """A verdict, with what its headline needs."""

    verdict: Verdict
    has_arrived: bool
    looks_arrived: bool

    @property
    def is_nearly_there(self) -> bool:
        unfinished = Verdict.SLOW, Verdict.OSCILLATING
        is_close = self.verdict is Verdict.CONVERGED or (
            self.looks_arrived and self.verdict in unfinished
        )
        return is_close and not self.has_arrived


def looks_arrived(problem: Problem, start: Floats, beta: Floats) -> bool:
    """Whether every dot is on its star: little is left of the slopes' way, and little gap."""
    errors = problem.bowl.error(np.array([start, 0 * start, beta])) @ problem.standard_units.T
    *ways, left = abs(errors[:, int(problem.intercept) :]).max(axis=1)
    return bool(left <= ON_THE_STAR * max(ways) and problem.gap(beta) <= ON_THE_STAR)


def judge(
    problem: Problem,
    method: Method,
    alpha: float,
    steps: Ints,
    betas: Floats,
    *,
    blew_up: bool = False,
    tolerance_fired: bool = False,
    decay: float | None = None,
) -> Verdict:
    limit, last_alpha = method.alpha_limit(problem), decayed(alpha, decay, int(steps[-1]))
    if blew_up or (limit is not None and is_past(last_alpha, limit)):
        return Verdict.DIVERGED
    gap = problem.gap(betas[-1])
    if gap < CONVERGED_GAP or gap <= auto_gap(problem, alpha):
        return Verdict.CONVERGED
    if limit is None or decay:
        # These have no sharp limit, so they are judged by what their cost did.
        costs = problem.costs(betas)
        of_the_mean = problem.spreads[-1] ** 2 * problem.weight * problem.n_rows / 2
        if costs[-1] > costs[0] * (1 + 1e-9):
            return Verdict.DIVERGED if costs[-1] > of_the_mean else Verdict.OSCILLATING
        # With a steady α, a burst that has died down will come again.
        bursts = costs.max() > BURST * ordinary_cost(problem, costs[0])
        if bursts and method.samples_rows(problem) and not decay:
            return Verdict.DIVERGED
    if tolerance_fired:
        return Verdict.STALLED
    if method.rescales_steps:
        return _of_rescaled_steps(problem, betas)
    if method.samples_rows(problem):
        size = method.rows_per_step(problem)
        share = weight(problem.cost, size) * size / (problem.weight * problem.n_rows)
        count, last_alpha = max(int(steps[-1]), 1), share * last_alpha
        mean_alpha = alpha * (decay * np.log1p(count / decay) / count if decay else 1)
        if _is_mostly_noise(problem, share * mean_alpha, steps, betas):
            return Verdict.NOISY
    if overshooting_share(problem, method, last_alpha, betas) > 0.5:
        return Verdict.OSCILLATING
    return Verdict.SLOW


def ordinary_cost(problem: Problem, first_cost: float) -> float:
    """What growth is measured against: J₀, or σ_y² if the start was already good."""
    return max(float(first_cost), float(problem.spreads[-1]) ** 2)


def overshooting_share(problem: Problem, method: Method, alpha: float, betas: Floats) -> float:
    """The share of the last J − J* that lies in directions whose error changes sign."""
    bowl = problem.bowl
    overshoots = alpha * bowl.curvatures > 1
    if method.coasts:  # its swings are slow, and count only once one has happened
        errors = bowl.coordinates(betas)
        overshoots = (errors * errors[0] < 0).any(axis=0)
    parts = bowl.curvatures * bowl.coordinates(betas[-1]) ** 2
    return float(parts[overshoots].sum() / parts.sum()) if parts.any() else 0.0


def zigzags(problem: Problem, alpha: float, start: Floats) -> bool:
    """Whether batch descent's first overshoot is large enough to see: a tenth of the way back."""
    bowl = problem.bowl
    parts = bowl.curvatures * bowl.coordinates(start) ** 2
    rebound = np.minimum(1 - alpha * bowl.curvatures, 0)
    return bool(parts @ rebound**2 > 0.01 * parts.sum())


def _tail(length: int) -> slice:
    return slice(min(length * 3 // 4, max(length - 8, length // 2)), None)


def _is_mostly_noise(problem: Problem, alpha: float, steps: Ints, betas: Floats) -> bool:
    # On average mini-batches follow batch descent. What they have left beyond that is noise.
    tail = _tail(len(steps))
    noiseless = iterates(problem, alpha, steps[tail], betas[0])
    excess = problem.bowl.excess
    with np.errstate(over="ignore"):
        return bool(excess(betas[tail]).mean() > 2 * excess(noiseless).mean())


def _of_rescaled_steps(problem: Problem, betas: Floats) -> Verdict:
    # Points that surround the valley's floor have a mean that costs much less than they do.
    # If they surround the optimum, it is also much nearer.
    tail = betas[_tail(len(betas))]
    excess, middle = problem.bowl.excess(tail), tail.mean(axis=0)
    if not ((np.diff(excess) > 0).any() and problem.bowl.excess(middle) < 0.5 * excess.mean()):
        return Verdict.SLOW
    errors = np.linalg.norm(problem.bowl.error(np.vstack([middle, tail])), axis=1)
    return Verdict.NOISY if errors[0] < 0.7 * errors[1:].mean() else Verdict.OSCILLATING
