"""Which learning rates work, known before any step is taken."""

from dataclasses import dataclass

from gd_core.problem.problem import Problem, require_problem

CRAWL = 0.02  # of the limit: below it even the steepest direction takes hundreds of steps


@dataclass(frozen=True)
class Stability:
    """For batch descent, where a step along curvature λ multiplies the error by 1 − αλ."""

    alpha_overshoot: float  # 1/λmax: past it, steps jump across the valley
    alpha_limit: float  # 2/λmax: past it, each jump is longer than the last
    alpha_best: float  # 2/(λmin + λmax): the fastest in the long run
    alpha_suggested: float  # the best, kept clear of the limit, where it would only bounce
    condition: float  # λmax/λmin


def stability(problem: Problem) -> Stability:
    require_problem(problem, "stability")
    steepest, flattest = map(float, problem.bowl.curvatures[[0, -1]])
    limit, best = 2 / steepest, 2 / (steepest + flattest)
    return Stability(1 / steepest, limit, best, min(best, 0.9 * limit), steepest / flattest)


def is_past(alpha: float, limit: float) -> bool:
    # The limit is itself rounded, and exactly on it a run bounces for ever without growing.
    return alpha > limit * (1 + 1e-9)
