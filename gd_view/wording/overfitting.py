"""What the training and test costs show."""

from gd_core.analysis.overfitting import Costs, Learning
from gd_view.wording.numbers import number, roughly

CLEARLY = 1.25  # times the lowest test cost


def judgement(learnt: Learning, by_degree: Costs, degree: int) -> str:
    costs = learnt.costs
    training, test, best = costs.training[-1], costs.test[-1], costs.test[costs.best]
    ended = "At the optimum" if learnt.arrives else f"After {roughly(costs.along[-1])} iterations"
    told = (
        f"{ended}, the cost is {number(training)} on the training rows and "
        f"{number(test)} on the test rows."
    )
    suited = int(by_degree.along[by_degree.best])
    is_bettered = test > CLEARLY * by_degree.test[by_degree.best]
    if is_bettered and suited > degree:
        told += f" It underfits: degree {suited} would test at {number(by_degree.test.min())}."
    elif is_bettered and suited < degree:
        told += f" It overfits: degree {suited} would test at {number(by_degree.test.min())}."
    elif not is_bettered:
        told += " No other degree tests much better."
    if test > CLEARLY * best:
        stop = number(float(f"{costs.along[costs.best]:.2g}"))
        told += f" Stopping near iteration {stop} would give {number(best)}."
    return told
