"""What cross-validation says of degrees, penalties and more rows."""

from collections.abc import Sequence

from gd_core import CrossValidation
from gd_core.analysis.cross_validation import within_one_standard_error
from gd_core.analysis.penalties import Penalty
from gd_core.arrays import Floats
from gd_core.phrases import counted, listed
from gd_view.wording.numbers import exact, number

Results = Sequence[CrossValidation]


def penalty_named(penalty: Penalty) -> str:
    named = (f"{name} λ = {exact(value)}" for name, value in penalty._asdict().items() if value)
    return ", ".join(named) or "none"


def on_degrees(results: Results, degree: int) -> str:
    """`results` are for degrees 1, 2, …"""
    tied = within_one_standard_error(results)[1]
    chosen, own = tied[0] + 1, results[degree - 1]
    mse = number(results[chosen - 1].mse)
    told = f"Cross-validation chooses degree {chosen}, with an MSE of {mse}."
    if others := [str(place + 1) for place in tied[1:]]:
        if len(others) > 2 and tied[-1] - tied[1] < len(others):
            others = [f"{others[0]} to {others[-1]}"]
        noun = "degree" if len(tied) == 2 else "degrees"
        told += (
            f" These rows cannot tell it from {noun} {listed(others)}, so it takes the simplest."
        )
    if degree - 1 not in tied:
        fault = "underfits" if degree < chosen else "overfits" if degree > tied[-1] else "is worse"
        told += f" Degree {degree} {fault}: its MSE is {number(own.mse)}."
    return told


def on_penalty(name: str, values: Floats, results: Results) -> str:
    best, tied = within_one_standard_error(results)
    told = f"{name} is lowest at λ = {exact(values[best])}, with {number(results[best].mse, 4)}"
    if tied[-1] != best:
        told += f", and as good up to λ = {exact(values[tied[-1]])}"
    return f"{told}."


def on_penalties(plain: CrossValidation, penalised: Results, zeros: int, slopes: int) -> str:
    """`zeros` is how many slopes lasso has at exactly zero, where it is lowest."""
    gains = 0 not in within_one_standard_error([plain, *penalised])[1]
    verdict = "so a penalty helps" if gains else "and these rows cannot tell that from the best"
    told = f"Without a penalty it is {number(plain.mse, 4)}, {verdict}."
    return told + (
        f" At its lowest, lasso drops {zeros} of {counted(slopes, 'slope')}." if zeros else ""
    )


def on_more_rows(rows: Floats, training: Floats, results: Results) -> str:
    last, gap = results[-1], results[-1].mse - training[-1]
    told = (
        f"Learning from {rows[-1]:,.0f} rows, the MSE is {number(training[-1])} on those and "
        f"{number(last.mse)} on others. More rows bring the two together."
    )
    if gap <= 0.1 * last.mse:
        return f"{told} They are close already, so only another model could do much better."
    if gap > last.std_error:
        return f"{told} The gap is wide, so more rows should help."
    return f"{told} The folds differ too much to say how far that would help."
