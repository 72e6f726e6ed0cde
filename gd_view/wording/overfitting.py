"""What the training and test costs show."""

from gd_core.analysis.overfitting import Costs, Learning
from gd_view.wording.numbers import exact, number, roughly

CLEARLY = 1.05  # times the lowest test cost


def judgement(
    learnt: Learning, by_degree: Costs, by_ridge: Costs, degree: int, ridge: float
) -> str:
    costs = learnt.costs
    training, test, best = costs.training[-1], costs.test[-1], costs.test[costs.best]
    ended = "At the optimum" if learnt.arrives else f"After {roughly(costs.along[-1])} iterations"
    told = (
        f"{ended}, the cost is {number(training)} on the training rows and "
        f"{number(test)} on the test rows."
    )
    suited = int(by_degree.along[by_degree.best])
    is_bettered = test > CLEARLY * by_degree.test[by_degree.best]
    softer = float(by_ridge.along[by_ridge.best])
    if (
        softer < ridge
        and test > CLEARLY * by_ridge.test.min()
        and by_ridge.test.min() < by_degree.test.min()
    ):
        better = number(by_ridge.test.min())
        told += f" The penalty is too heavy: λ = {exact(softer)} would test at {better}."
    elif is_bettered and suited > degree:
        told += f" It underfits: degree {suited} would test at {number(by_degree.test.min())}."
    elif is_bettered and suited < degree:
        told += f" It overfits: degree {suited} would test at {number(by_degree.test.min())}."
    elif not is_bettered:
        told += " No other degree tests over 5% better."
    if test > 1.25 * best:
        stop = number(float(f"{costs.along[costs.best]:.2g}"))
        told += f" Stopping near iteration {stop} would give {number(best)}."
    return told
