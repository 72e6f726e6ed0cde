"""One parabola for each coefficient: the cost as it moves, while the others stay where they are.

Moving βⱼ by δ changes the cost by gⱼδ + ½Hⱼⱼδ², so the parabola has a fixed shape, and its bottom
lies at βⱼ − gⱼ/Hⱼⱼ. How many fit in a row depends on the screen, so player/parabolas.js draws them.
"""

import numpy as np

from gd_core import Problem, Run, Verdict
from gd_core.analysis.blame import Blame, Trouble, blame
from gd_core.arrays import Floats, Ints
from gd_view.charts.coefficients import worth_a_panel
from gd_view.charts.describing import describe_coefficients
from gd_view.charts.figure import Figure, Json, head, line, literal
from gd_view.charts.packing import pack
from gd_view.charts.palette import (
    AMBER,
    BLUE,
    CONTOUR,
    GREEN,
    INK,
    MUTED,
    PALE_BLUE,
    PALE_RED,
    RED,
    Pen,
)
from gd_view.charts.runner import Runner
from gd_view.wording import labels
from gd_view.wording.numbers import number

# A dot this share of a panel's width from its bottom is near the top. It is the same in every
# panel, so that among standardised features a steeper slope is seen to give a longer step.
REACH = 0.56
IN_VIEW = 1.8  # times the slopes' first distance from their bottoms; beyond, panels zoom out
NAME_LENGTHS = (40, 28, 22, 18, 15, 12, 9)  # the browser takes the longest that fits
TAGS = {  # likewise
    Trouble.BLOW_UP: ["behind the blow-up", "blow-up"],
    Trouble.ZIGZAG: ["behind the zigzag", "zigzag"],
    Trouble.SCALE: ["takes over"],
    Trouble.CRAWL: ["slows the run", "slow"],
    Trouble.LAG: ["last to settle"],
}


def parabolas(runner: Runner, symbol: str, shown: list[int], blamed: Blame | None) -> Figure:
    run, problem, frames = runner.run, runner.run.problem, runner.timeline.frames
    to_offsets = _offsets_of_errors(problem)[shown]
    offsets = problem.bowl.error(run.betas[frames]) @ to_offsets.T
    middles, widths = _windows(run, frames, shown, offsets, blamed)
    zooms = run.verdict is Verdict.DIVERGED and bool((abs(offsets) > REACH * widths).any())
    names = [labels.distinct(problem.parameter_names, most) for most in NAME_LENGTHS]
    hidden: Json = {"visible": False, "fixedrange": True}
    layout = {"xaxis": hidden, "yaxis": hidden, "margin": dict.fromkeys("lrtb", 0)}
    figure = Figure("Parabolas", _note(run, len(shown), blamed, zooms), layout, trial={})
    figure.parabolas = {
        "run": runner.place,
        "reach": REACH,
        "zooms": zooms,
        # For a lesson's question: scales fitted to the whole run would hint at its fate.
        "opening": np.transpose(_windows(run, frames[:1], shown, offsets[:1], None)).tolist(),
        "floorcolor": CONTOUR,
        "tagcolor": RED if run.verdict is Verdict.DIVERGED else AMBER,
        "panels": [
            {
                "index": j,
                "names": list(dict.fromkeys(literal(each[j]) for each in names)),
                "symbol": labels.coefficient_symbol(problem, j, symbol),
                "best": float(run.destination[j]),
                "middle": float(middle),
                "span": float(width),
                "tags": TAGS[blamed.trouble] if blamed and j in blamed.parameters else [],
            }
            for j, middle, width in zip(shown, middles, widths, strict=True)
        ],
        "frames": {
            "values": pack(run.shown(frames)[0][:, shown], in_full=True),
            "offsets": pack(offsets),
            "steps": pack(_next_steps(run, frames)[:, shown]),
        },
        "follow": {
            "values": runner.coefficients(shown),
            "offsets": runner.motion.linear(to_offsets, offsets[0]),
        },
    }
    _add_parts(figure, RED if run.verdict is Verdict.DIVERGED else BLUE, len(shown))
    return describe_coefficients(figure, [runner], shown, symbol)


def draggable_parabolas(runner: Runner, symbol: str) -> Figure:
    blamed, motion = blame(runner.run), runner.motion
    shown = worth_a_panel(runner.run.problem, runner.run.betas[0], blamed)
    figure = parabolas(runner, symbol, shown, blamed)
    lowest = number(_lowest_within_reach(runner.run, shown), 6)
    figure.note += " Drag a dot."
    figure.handle = {
        "kind": "coefficients",
        "color": BLUE,
        "challenge": f"The stars are hidden. Can these dots bring the cost down to {lowest}?",
        "iterations": runner.run.steps[runner.timeline.frames].tolist(),
        "places": None if motion.knows_every_step else motion.places(runner.timeline.frames),
    }
    return figure


def _lowest_within_reach(run: Run, shown: list[int]) -> float:
    """The lowest cost that these coefficients can make, with the others at the start."""
    problem, beta = run.problem, run.betas[0].copy()
    if len(shown) == problem.n_parameters:
        return problem.bowl.lowest
    (X, y), lengths = problem.reduced, problem.column_lengths[shown]
    beta[shown] += np.linalg.lstsq(X[:, shown] / lengths, y - X @ beta)[0] / lengths
    return float(problem.costs(beta[None])[0])


def _offsets_of_errors(problem: Problem) -> Floats:
    """The matrix from β's error to each βⱼ's distance from its own bottom, gⱼ/Hⱼⱼ."""
    lengths = problem.column_lengths
    unit = problem.reduced[0] / lengths
    return (unit.T @ unit) * lengths / lengths[:, None]


def _next_steps(run: Run, frames: Ints) -> Floats:
    """What each frame's update adds to β. Zeros where the history does not have it."""
    if run.is_forecastable:
        bowl = run.problem.bowl
        slopes = bowl.coordinates(run.betas[frames]) * bowl.curvatures @ bowl.directions.T
        with np.errstate(over="ignore"):
            return (-run.alpha * slopes).clip(-1e300, 1e300)
    after = (frames + 1).clip(max=len(run.steps) - 1)
    is_next = run.steps[after] == run.steps[frames] + 1
    return (run.betas[after] - run.betas[frames]) * is_next[:, None]


def _windows(
    run: Run, frames: Ints, shown: list[int], offsets: Floats, blamed: Blame | None
) -> tuple[Floats, Floats]:
    """Each panel's middle and width: room for its dot, its bottom and its star, all along."""
    problem, best = run.problem, run.destination[shown]
    ways = abs(problem.bowl.error(np.array([run.betas[0], 0 * run.betas[0]])))
    steepness = (abs(offsets) * (problem.column_lengths * problem.is_slope)[shown]).max(axis=1)
    is_in_view = np.logical_and.accumulate(steepness <= IN_VIEW * steepness[0])
    if run.verdict is Verdict.DIVERGED:  # the intercept can blow up alone
        excess = problem.bowl.excess(run.betas[frames])
        is_in_view &= excess <= IN_VIEW**2 * excess[0]
    values, offsets = run.betas[frames][is_in_view][:, shown], offsets[is_in_view]
    if blamed and blamed.trouble is Trouble.SCALE:
        # With the other bottoms' first places in view, every dot would seem to be at its star.
        offsets = offsets * np.isin(shown, blamed.parameters)
    bottoms = np.vstack([values - offsets, best])
    spare = 0.2 * np.ptp(np.vstack([values, bottoms]), axis=0)
    points = np.vstack([values, bottoms - spare, bottoms + spare])
    # A coefficient with little to do must look it, beside the slope that has the most.
    units = np.diag(problem.standard_units)
    longest = (ways * units * problem.is_slope).max()
    least = np.maximum(0.7 * (longest or 1) / units, 1.2 * ways[1])[shown]
    widths = np.max([np.ptp(points, axis=0) / 0.88, abs(offsets).max(axis=0) / REACH, least], 0)
    return (points.min(axis=0) + points.max(axis=0)) / 2, widths


def _note(run: Run, shown: int, blamed: Blame | None, zooms: bool) -> str:
    problem = run.problem
    scaled = "scaled " if problem.scaling != "none" else ""
    note = f"Each curve is the cost if that {scaled}coefficient alone moves."
    if (more := problem.n_parameters - shown) > 0:
        which = "The marked ones, and those" if blamed else "Those"
        rest = f"{more:,} more {'are' if more > 1 else 'is'} not"
        note += f" {which} with the furthest to go are shown, and {rest}."
    own_curvatures = problem.weight * problem.column_lengths**2
    is_diverged = run.verdict is Verdict.DIVERGED
    if is_diverged and run.is_forecastable and run.alpha * own_curvatures.max() < 2 - 1e-9:
        note += " Alone each step would be safe, but together they overshoot."
    if blamed and blamed.trouble in (Trouble.CRAWL, Trouble.LAG) and not run.method.rescales_steps:
        note += " Near its bottom a dot has little gradient to follow, however far off its star is."
    return note + " Panels zoom out to keep up." * zooms


def _add_parts(figure: Figure, colour: str, count: int) -> None:
    """One trace for each kind of moving mark, since each trace slows each frame."""
    pen = Pen(colour)
    parts: dict[str, Json] = {
        "trails": {
            "mode": "lines",
            "line": line(Pen(PALE_RED if colour == RED else PALE_BLUE), 1.5),
        },
        "curves": {"mode": "lines", "line": line(Pen(MUTED), 2)},
        # The stars and the dots are each followed by unseen points, which carry names and values.
        "stars": {
            "mode": "markers+text",
            "marker": {"symbol": "star", "color": GREEN} | _half_seen(21, count),
            "textfont": {"color": INK, "size": 15, "weight": 600},
        },
        "arrows": {"mode": "lines", "line": line(Pen(INK), 2)},
        "dots": {
            "mode": "markers+text",
            "marker": head(pen) | _half_seen(13, count),
            "textfont": {"color": INK, "size": 14},
        },
    }
    for part, look in parts.items():
        figure.add(follow={"part": part}, x=[], y=[], **look)


def _half_seen(size: int, count: int) -> Json:
    return {"size": [size] * count + [0] * count, "opacity": 1}
