"""What a scene's run must be for it to be answered with an α, a line, a table or a loop."""

from gd_core import DataError
from gd_core.phrases import counted, listed
from gd_core.teaching.fill_in import MOST_FEATURES, MOST_ROWS
from gd_ui.lessons.scene import Scene
from gd_ui.resources.visit import Visit
from gd_ui.session.lab import Lab
from gd_ui.session.settings import DEFAULTS

MOST_LOOPED_CELLS = 250_000


def require_doable(scene: Scene) -> None:
    """Of a scene that is a task."""
    require_answerable(scene.hand or scene.kind, Lab(scene.settings(scene.runs[0].link), Visit()))


def require_answerable(way: str, lab: Lab) -> None:
    """`way` is a scene's ask, hand or kind. Raises DataError, which says what is in the way."""
    problem, method = lab.problem, lab.plan.method
    terms, rows = len(problem.design.terms), problem.n_rows
    not_plain = {
        f"the method {method.name}": not method.is_batch(problem),
        "decay": lab.plan.decay is not None,
    }
    not_usual = not_plain | {
        "ridge": bool(problem.ridge),
        "another cost": problem.cost != DEFAULTS.cost,
    }
    coefficients = counted(problem.n_parameters, "coefficient")
    match way:
        case "alpha" | "scaling":
            needs, hindrances = "Picking an α needs batch descent with no decay", not_plain
        case "line":
            needs = "A line needs exactly one feature, an intercept and no ridge"
            hindrances = {
                counted(terms, "feature"): terms != 1,
                "a constant feature": terms == 1 and bool(problem.summary.is_constant[0]),
                "no intercept": not problem.intercept,
                "ridge": bool(problem.ridge),
            }
        case "fog":
            needs = "Fog needs one coefficient: one feature, and intercept=0"
            hindrances = {coefficients: problem.n_parameters != 1}
        case "dots":
            needs = "Dots need from 2 to 12 coefficients"
            hindrances = {coefficients: not 2 <= problem.n_parameters <= 12}
        case "fill":
            needs = (
                f"A table to fill in needs plain batch descent on SSE / 2n, with up to {MOST_ROWS} "
                f"rows and {MOST_FEATURES} features"
            )
            sizes = {f"{rows:,} rows": rows > MOST_ROWS, f"{terms} features": terms > MOST_FEATURES}
            hindrances = not_usual | sizes
        case _:
            needs = "The loop is plain batch descent on SSE / 2n, from zeros, on a small table"
            hindrances = not_usual | {
                "another start": bool(lab.start.any()),
                f"{rows:,} rows": rows * problem.n_parameters > MOST_LOOPED_CELLS,
            }
    if found := [name for name, holds in hindrances.items() if holds]:
        raise DataError(f"{needs}, but this has {listed(found)}.")
