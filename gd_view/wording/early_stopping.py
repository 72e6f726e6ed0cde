"""What the training and test costs show along a descent."""

from gd_core.analysis.early_stopping import Learning
from gd_view.wording.numbers import number, roughly

CLEARLY = 1.05  # times the lowest test cost


def judgement(learnt: Learning) -> str:
    costs = learnt.costs
    training, test, best = costs.training[-1], costs.test[-1], costs.test[costs.best]
    ended = "At the optimum" if learnt.arrives else f"After {roughly(costs.along[-1])} iterations"
    told = (
        f"{ended}, the cost is {number(training)} on the training rows and "
        f"{number(test)} on the test rows."
    )
    if test > CLEARLY * best:
        stop = number(float(f"{costs.along[costs.best]:.2g}"))
        return (
            f"{told} Stopping near iteration {stop} would give {number(best)} on these test rows."
        )
    return f"{told} Stopping sooner would gain under 5% on these test rows."
