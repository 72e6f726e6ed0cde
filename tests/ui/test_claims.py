"""Every view, over every bundled table, scaling and kind of verdict, held to a plain NumPy run.

By default each table meets each verdict and each scaling, and each verdict each scaling.
GD_CLAIMS=all takes every combination.
"""

import os
import re
from dataclasses import dataclass
from itertools import product
from urllib.parse import parse_qs

import numpy as np
import pytest

from gd_core.data.samples import SAMPLES, load_sample
from gd_core.data.synthetic import PRESETS, synthesise
from gd_core.problem.scaling import SCALINGS
from gd_ui.resources.visit import Visit
from gd_ui.shell import app as shell
from tests.apps import every_view, open_app, shows, table_of, upload, value, words
from tests.tables import design_matrix

# α as a share of the limit, and the rest of the link
KINDS = {
    "converging": (0.45, {"max_iter": 3000, "stop": "iterations"}),
    "diverging": (1.2, {"max_iter": 400}),
    "slow": (1e-3, {"max_iter": 40}),
    "oscillating": (0.995, {"max_iter": 40}),
    "stalling": (1e-9, {"stop": "cost", "tol": 1e3}),
    "hovering": (0.05, {"method": "stochastic", "max_iter": 400}),
}
CASES = [
    (data, scaling, kind)
    for (d, data), (s, scaling), (k, kind) in product(
        enumerate([*PRESETS, *SAMPLES]), enumerate(SCALINGS), enumerate(KINDS)
    )
    if (d + k) % len(SCALINGS) == s or os.environ.get("GD_CLAIMS") == "all"
]
approx = pytest.approx
ROUNDING = re.compile(r"(?<![\d.])\d(\.\d+)?e-(1[5-7]|3[0-3])\b")


@dataclass
class Truth:
    """Batch descent on the rows themselves."""

    X: np.ndarray
    y: np.ndarray

    def __post_init__(self):
        lengths = np.linalg.norm(self.X, axis=0)
        self.optimum = np.linalg.lstsq(self.X / lengths, self.y)[0] / lengths
        self.lowest = self.cost(self.optimum)
        self.limit = 2 * len(self.y) / np.linalg.norm(self.X, 2) ** 2

    def cost(self, beta):
        return ((self.X @ beta - self.y) ** 2).mean() / 2

    def gaps(self, alpha, iterations):
        """From iteration 0."""
        X, y, betas = self.X, self.y, [np.zeros(self.X.shape[1])]
        curvature, pull = X.T @ X / len(y), X.T @ y / len(y)
        for _ in range(iterations):
            betas.append(betas[-1] - alpha * (curvature @ betas[-1] - pull))
        errors = np.array(betas) - self.optimum
        in_sigmas = np.column_stack([errors @ X.mean(axis=0), errors * X.std(axis=0)]) / y.std()
        return abs(in_sigmas).max(axis=1)

    def arrival(self, alpha, within=5000):
        near = np.flatnonzero(self.gaps(alpha, within) <= 1e-6) if alpha < self.limit else []
        return int(near[0]) if len(near) else None


def frame_of(data):
    if data in PRESETS:
        return synthesise(data).frame
    return load_sample(data).frame[[*SAMPLES[data].features, SAMPLES[data].target]].dropna()


@dataclass
class Seen:
    """A page, and the truth about its run."""

    text: str
    table: dict
    truth: Truth
    alpha: float
    link: dict

    def __post_init__(self):
        self.is_batch, self.arrival = "method" not in self.link, self.truth.arrival(self.alpha)
        in_time = self.arrival is not None and self.arrival <= self.link.get("max_iter", 0)
        self.has_arrived = self.is_batch and in_time

    @property
    def arrived(self):
        """The counts of a race's runs that converged."""
        verdicts = next(
            v for row, v in self.table.items() if row.startswith(("After", "At its end"))
        )
        needed = zip(self.table["Iterations needed"], verdicts, strict=True)
        return [count for count, said in needed if said == "Converged"]


def is_fewest(count, seen):
    counts = [value(count) for count in seen.arrived if "about" not in count]
    return count == min(counts) if counts else count >= 10_000


def is_floor_leader(alpha, seen):
    def reaches(alpha):
        X, y, beta, excess = seen.truth.X, seen.truth.y, 0 * seen.truth.optimum, []
        while len(excess) < 5000 and not (excess and excess[-1] <= 0.01 * excess[0]):
            excess.append(seen.truth.cost(beta) - seen.truth.lowest)
            beta = beta - alpha * X.T @ (X @ beta - y) / len(y)
        return len(excess)

    raced = [float(name.removeprefix("α = ")) for name in seen.table.get("α", seen.table[""])]
    return reaches(alpha) == min(reaches(one) for one in raced if one < seen.truth.limit)


def are_lowest(_, seen):
    costs = [value(cells[1]) for row, cells in seen.table.items() if row.startswith("Descent")]
    return costs == approx([seen.truth.lowest] * 2, rel=1e-4)


# What is said, with # for a number; when that is true; and a page and kind of run that say it.
CLAIMS = [
    ("Converged in # iteration", lambda n, s: s.has_arrived and n == s.arrival, "", "converging"),
    ("The descent is finished", lambda _, s: s.has_arrived, "model", "converging"),
    ("unfinished", lambda _, s: not s.has_arrived, "model", "slow"),
    *(
        (said, lambda _, s: not s.is_batch or s.alpha > s.truth.limit, page, "diverging")
        for said, page in {
            "This run diverged": "model",
            "This descent diverged": "methods?view=normal",
            "Diverged α": "",
            "diverged run": "model?view=predict",
        }.items()
    ),
    (
        "edge. Batch descent at α = \\S+ needs #",
        lambda n, s: n == s.arrival or (s.arrival is None and n > 5000),
        "learning_rate?view=why",
        "converging",
    ),
    *(
        (said, lambda limit, s: limit == approx(s.truth.limit, rel=6e-3), page, kind)
        for said, page, kind in [
            ("limit of #", "", "diverging"),
            ("Any α past #", "", "converging"),
            ("Past #, no α", "learning_rate", "converging"),
            ("limit on α is #", "learning_rate?race=typed&alphas=9", "converging"),
        ]
    ),
    ("its minimum, #", lambda J, s: approx(s.truth.lowest, rel=6e-3) == J, "", "converging"),
    ("its minimum of #", lambda J, s: approx(s.truth.lowest, rel=6e-3) == J, "", "hovering"),
    ("takes tiny steps", lambda _, s: s.alpha < 0.02 * s.truth.limit, "", "slow"),
    (
        "explains #%",
        lambda share, s: share == approx(100 - 200 * s.truth.lowest / s.truth.y.var(), abs=0.06),
        "model",
        "converging",
    ),
    ("many answers fit equally well", are_lowest, "methods?view=normal&race=singular", "slow"),
    (
        "and converges in # iteration",
        is_fewest,
        "learning_rate?race=typed&alphas=0.1,0.5",
        "converging",
    ),
    ("soonest, in # iteration", is_fewest, "methods?race=valley", "converging"),
    ("α = # is first to make 99% of the fall", is_floor_leader, "learning_rate", "converging"),
    ("None of the", lambda _, s: not s.arrived, "learning_rate?race=typed&alphas=0.01", "slow"),
]


def found(pattern, text):
    matches = re.finditer(pattern.replace("#", r"(−?[\d,.]*\d(?:e-?\d+)?)"), text)
    return [value(match[1]) if "#" in pattern else None for match in matches]


def hold_to_the_run(app, truth, alpha, link):
    seen = Seen(words(app), table_of(app), truth, alpha, link)
    for pattern, is_true, *_ in CLAIMS:
        for number in found(pattern, seen.text):
            assert is_true(number, seen), (pattern, seen.text)
    if "Iterations needed" in seen.table:
        assert not any(count.startswith(("over", "never", "–")) for count in seen.arrived)
        for name, count in zip(seen.table[""], seen.table["Iterations needed"], strict=True):
            if name.startswith("α = ") and count[0].isdigit() and value(count) < 1000:
                assert truth.arrival(float(name[4:]), 1000) == value(count)
    if link["scaling"] != "none" and "J − J* there" not in seen.text:  # where tiny numbers are real
        assert not ROUNDING.search(seen.text.replace(str(alpha), "")), seen.text


def run_of(data, scaling, kind):
    truth = Truth(*design_matrix(frame_of(data), scaling))
    share, more = KINDS[kind]
    alpha = float(f"{share * truth.limit:.3g}")
    return truth, alpha, {"data": data, "scaling": scaling, "alpha": alpha, **more}


@pytest.mark.parametrize(("pattern", "where", "kind"), [(p, *rest) for p, _, *rest in CLAIMS])
def test_every_claim_is_made_somewhere_so_that_rewording_cannot_hide_it(pattern, where, kind):
    truth, alpha, link = run_of("houses", "standard", kind)
    page, _, view = where.partition("?")
    app = open_app(page or "descend", **link | parse_qs(view))
    assert found(pattern, words(app)), words(app)
    hold_to_the_run(app, truth, alpha, link)


@pytest.mark.thorough
@pytest.mark.parametrize(("data", "scaling", "kind"), CASES)
def test_what_each_view_says_is_true_of_its_run(data, scaling, kind, monkeypatch):
    truth, alpha, link = run_of(data, scaling, kind)
    visit = Visit()
    for page, view in every_view():
        app = open_app(page, visit, **link, **view)
        # The sidebar is the same on every page, so once is enough.
        monkeypatch.setattr(shell, "show_sidebar", lambda lab: [])
        assert (
            shows(app)
            or app.latex
            or page in ("model", "step_by_step", "homework", "lecturers")
            or app.dataframe
        )
        hold_to_the_run(app, truth, alpha, link)


@pytest.mark.parametrize(
    ("page", "link", "said", "unsaid"),
    [
        ("descend", "stop=iterations&max_iter=1000&alpha=0.1", "Converged in 263 it", "in 1,000"),
        (
            "descend",
            "alpha=0.15&max_iter=100",
            "Nearly there after 100 .* needs 73 more",
            "Converged",
        ),
        ("descend", "method=stochastic&alpha=0.6", "Diverged .* shot up from", "Hovering"),
        (
            "learning_rate",
            "race=typed&alphas=0.05,0.15,1.5",
            "0.15 is first to make 99% of the fall.* converges in 173 ",
            "in 100",
        ),
        ("learning_rate", "view=stopping&alpha=5&max_iter=1000", "overflows", "e90"),
        ("learning_rate", "view=why&data=round&alpha=1", "by 0 along", "which zigzags"),
        (
            "methods",
            "batch_size=64&momentum=0&racers=minibatch&racers=momentum",
            "Mini-batch of 64",
            "Momentum (and Adam )?coast",
        ),
        (
            "methods",
            "data=longley&racers=minibatch",
            "A batch of 32 would hold every row",
            "of 32 α",
        ),
        ("methods", "view=normal&race=singular&scaling=none", "Not every descent", "equally well"),
        ("methods", "view=timing&alpha=5", "never arrives, so its best safe α", "1,000"),
        (
            "model",
            "data=round&rows=30&columns=20&test_share=0.3",
            "overfits.* R² is −0.03",
            "chance",
        ),
        ("model", "data=round&rows=21&columns=20", "any target is fitted exactly", "explains"),
        ("model", "test_share=0.3", "on the 30 rows held out, R² is", "overfits"),
        ("model", "intercept=0", "R and statsmodels measure it about zero", "overfits"),
        (
            "model",
            "data=typed&table=x+y%0A1+2%0A2+4%0A3+6",
            "y = 0 \\+ 2 × x",
            r"e-(1[5-9]|[23]\d)",
        ),
        ("model", "view=assumptions&curvature=1", "^Take care The errors follow a curve", "normal"),
        ("model", "view=assumptions&rows=8", "too few to be sure", "No bend"),
        (
            "step_by_step",
            "data=typed&table=x+y%0A1+2%0A2+4%0A3+6&alpha=1&iteration=2&stage=8",
            "from 0 to 0",
            "e-",
        ),
        ("descend", "alpha=0.1&max_iter=100", "Nearly there after 100", "Too slow|tiny"),
        ("descend", "alpha=0.1&max_iter=20", "Too slow .* safe, but cautious", "tiny"),
        ("model", "alpha=0.1&max_iter=100", "unfinished .nearly there", "too slow"),
        (
            "methods",
            "",
            "Adam is first to make 99% of the fall.* Momentum settles",
            "arrives first",
        ),
        ("methods", "scaling=none", "None of them converges", "coast|Hovering"),
        ("methods", "scaling=none&race=decay", "452 .* 353 .* these runs are slow", "900000"),
        ("descend", "method=adam&scaling=none&data=longley", "Too slow", "Hovering|circles"),
        ("descend", "method=adam&scaling=none&alpha=50&max_iter=20", "Diverged", "Hovering"),
        ("descend", "method=stochastic&alpha=0.001&max_iter=19000", "minimum", "488 and 488"),
        ("descend", "alpha=3&decay=50", "Converged.* shot up to .* until α had", "Diverged"),
        ("descend", "alpha=1.4&max_iter=3", "Will diverge.* not risen yet", "Diverged"),
        ("descend", "method=adam&alpha=100&max_iter=4", "ran out of iterations", "short|α = 14"),
        ("descend", "alpha=5&decay=5&max_iter=29", "Oscillating after 29", "Diverged"),
        ("descend", "data=round&ridge=10000&max_iter=50", "Ridge λ = 10000 makes", "follow from"),
        ("descend", "data=typed&method=stochastic&ridge=100", "Hovering", "Diverged"),
        ("descend", "start=1e44,1e44,1e44&alpha=3", "22 iterations at α = 1 from zeros", "Ridge"),
        ("learning_rate", "race=ladder&scaling=none", "ever converges.* After 8", "in 100"),
        ("overfitting", "data=single&race=split", "by cross-validation", "underfits|overfits"),
        ("methods", "data=longley", "None of them .* Momentum ends lowest", "coast|swing"),
        ("methods", "data=houses&race=passes", "Hovering Nearly there", "coast"),
        ("methods", "race=passes&rows=100000", "At its end", "After 15|lowest"),
        ("scaling", "data=houses&race=same&alpha=1e-7", "standardised needs", "takes over"),
        ("scaling", "data=round&columns=4", "on one scale already", "to blame"),
        ("descend", "data=diabetes&method=momentum&alpha=0.9", "Converged in 255", "move together"),
        ("descend", "data=diabetes&method=momentum&alpha=1e-4", "tiny steps", "move together"),
        ("overfitting", "data=longley&race=split", "at α = 0.19,", "penalty"),
        ("learning_rate", "view=why", "more size and bedrooms.* more .*, but less", "“size”"),
        ("methods", "racers=batch&racers=adam", "Adam averages", "Momentum|also"),
        ("methods", "race=passes&racers=batch&racers=momentum&racers=adam", "1 for Adam", "toch"),
        ("methods", "race=decay&method=stochastic&alpha=0.7", "steady α the run div", "with a ste"),
        ("learning_rate", "view=why&method=adam&alpha=14", "not hold .* Adam", "Your α"),
        ("learning_rate", "view=stopping", "After a fixed number Too slow 1,000", "overflows"),
        ("scaling", "race=best", "Min-max and Mean normalisation lose to None", "Standard lose"),
        ("scaling", "race=best&data=auto-mpg", "standardised needs", "lose"),
        ("learning_rate", "view=stopping&symbol=theta", "‖Δθ‖", "Δβ"),
    ],
)
def test_a_claim_that_was_once_untrue(page, link, said, unsaid):
    text = words(open_app(page, **parse_qs(link)))
    text = text[text.find("Take care") :] if said.startswith("^") else text
    assert re.search(said, text), text
    assert not re.search(unsaid, text), text


def test_a_finished_descent_and_the_exact_fit_are_never_shown_to_differ():
    for data, scaling in product([*PRESETS, *SAMPLES], ["standard", "mean"]):
        app = open_app("model", data=data, scaling=scaling)
        table = table_of(app)
        if "descent is finished" in words(app):
            assert table["intercept"][1] == table["intercept"][2]


def test_a_category_of_many_levels_is_blamed_as_such():
    rng = np.random.default_rng(0)
    rows = [f"s{n % 150},{rng.normal():.3f},{rng.normal():.3f}" for n in range(600)]
    app = open_app(data="upload", features=["shop", "x"], max_iter=20)
    upload(app, "shops.csv", "\n".join(["shop,x,y", *rows]).encode())
    assert "“shop” has 150 levels" in words(app)
    assert "correlation" not in words(app)


def test_the_split_follows_the_seed_within_one_visit():
    app = open_app("model", data="penguins", test_share=0.3)
    before = table_of(app)["Exact, test rows"]
    app.number_input(key="seed").set_value(1).run()
    fresh = table_of(open_app("model", data="penguins", test_share=0.3, seed=1))
    assert before != table_of(app)["Exact, test rows"] == fresh["Exact, test rows"]


@pytest.mark.parametrize(
    ("page", "link", "news"),
    [
        (
            "descend",
            {"tab": "methods", "data": "diabetes", "alpha": 0.6},
            "Batch diverges\\. α is 0.6 for Batch",
        ),
        ("descend", {"tab": "learning-rate"}, "keep it, .* no α converges\\.$"),
        ("descend", {"tab": "epochs", "data": "california"}, "ends lowest\\."),
        ("descend", {"tab": "epochs", "rows": 100_000}, "Cut short .*: Stochastic\\."),
        ("descend", {"tab": "decay", "data": "california"}, "these runs are slow"),
        ("descend", {"tab": "decay", "decay": 2}, "shrank before the run had arrived"),
        ("model", {"tab": "penalty", "data": "diabetes"}, "with lasso\\. Without a penalty"),
        ("model", {"tab": "degree"}, "chooses degree .* Degree 9 overfits"),
        ("data", {"data": "diabetes"}, "“bmi” says most .* “s1” and “s2” move together"),
    ],
)
def test_the_walls_words_keep_the_news(page, link, news):
    bodies = [node.proto.body for node in open_app(page, present=1, **link).get("html")]
    (finding,) = (body for body in bodies if "gd-finding" in body and "<style>" not in body)
    assert re.search(news, re.sub("<.*?>", "", finding))


def test_a_slow_decay_blames_a_tiny_alpha_and_not_the_valley():
    features = ["MedInc", "AveOccup", "Latitude", "Longitude"]
    told = words(open_app(tab="decay", data="california", features=features))
    assert "far smaller than batch descent could take" in told
    assert "move together" not in told


@pytest.mark.parametrize(("alpha", "is_said"), [(1.9, True), (2, False), (2.1, False)])
def test_a_step_is_called_safe_alone_only_below_its_own_limit(alpha, is_said):
    assert ("Alone each step" in str(shows(open_app(data="auto-mpg", alpha=alpha)))) == is_said
