"""What a noisy run has left to gain near its end, and whether that is noise."""

from gd_core.arrays import Floats
from gd_core.running.run import Run
from gd_core.theory.rounding import shown_costs


def late_excess(run: Run) -> float:
    """The mean of J − J* over its last tenth."""
    return float(shown_costs(run.problem, run.problem.bowl.excess(_last_tenth(run)).mean()))


def is_behind(run: Run) -> bool:
    """Whether most of that is distance still to go, and not noise about the optimum."""
    late, excess = _last_tenth(run), run.problem.bowl.excess
    return bool(excess(late.mean(axis=0)) > 0.8 * excess(late).mean())


def _last_tenth(run: Run) -> Floats:
    return run.betas[run.steps >= 0.9 * run.iterations]
