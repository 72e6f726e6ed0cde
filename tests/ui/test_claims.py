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
from gd_ui.layout import shell
from gd_ui.session.visit import Visit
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
SPECK = re.compile(r"(?<![\d.])\d(\.\d+)?e-(1[5-7]|3[0-3])\b")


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


def numbers(pattern, text):
    return [
        value(found)
        for found in re.findall(pattern.replace("#", r"(−?[\d,.]*\d(?:e-?\d+)?)"), text)
    ]


def hold_to_the_run(app, truth, alpha, link):
    text, table = words(app), table_of(app)
    is_batch = "method" not in link
    arrival = truth.arrival(alpha)
    has_arrived = is_batch and arrival is not None and arrival <= link.get("max_iter", 0)
    for count in numbers("Converged in # iteration", text):
        assert has_arrived
        assert count == arrival
    if "The descent is finished" in text:
        assert has_arrived
    if "unfinished" in text:
        assert not has_arrived
    if is_batch and re.search("This (run|descent) diverged|Diverged α|diverged run", text):
        assert alpha > truth.limit
    for count in numbers("Your α = \\S+ needs #", text):
        assert count == arrival or (arrival is None and count > 5000)
    for limit in numbers("(?:limit of|Any α past|; past|limit on α is) #", text):
        assert limit == pytest.approx(truth.limit, rel=6e-3)
    for lowest in numbers("its minimum(?:,| of) #", text):
        assert lowest == pytest.approx(truth.lowest, rel=6e-3)
    for share in numbers("explains #%", text):
        assert share == pytest.approx(100 - 200 * truth.lowest / truth.y.var(), abs=0.06)
    if "many answers fit equally well" in text:
        costs = [value(cells[1]) for row, cells in table.items() if row.startswith("Descent")]
        assert costs == pytest.approx([truth.lowest] * 2, rel=1e-4)
    if "Iterations needed" in table:
        hold_a_race(text, table, truth)
    if link["scaling"] != "none" and "J − J* there" not in text:  # where tiny numbers are real
        assert not SPECK.search(text.replace(str(alpha), "")), text


def hold_a_race(text, table, truth):
    needed = dict(zip(table[""], table["Iterations needed"], strict=True))
    verdicts = next(cells for row, cells in table.items() if row.startswith(("After", "Verdict")))
    arrived = [
        needed[name] for name, said in zip(needed, verdicts, strict=True) if said == "Converged"
    ]
    assert not any(count.startswith(("over", "never", "–")) for count in arrived)
    counts = [value(count) for count in arrived if "about" not in count]
    for first in numbers("first, in # iteration", text):
        assert first == min(counts) if counts else first >= 10_000
    if "None of the" in text:
        assert not arrived
    for name, count in needed.items():
        if name.startswith("α = ") and count[0].isdigit() and value(count) < 1000:
            assert truth.arrival(float(name[4:]), 1000) == value(count)


@pytest.mark.parametrize(("data", "scaling", "kind"), CASES)
def test_what_each_view_says_is_true_of_its_run(data, scaling, kind, monkeypatch):
    truth = Truth(*design_matrix(frame_of(data), scaling))
    share, more = KINDS[kind]
    alpha = float(f"{share * truth.limit:.3g}")
    link = {"data": data, "scaling": scaling, "alpha": alpha, **more}
    visit = Visit()
    for page, view in every_view():
        if view.get("race") == "valley" and kind != "converging":
            continue  # it brings its own table and run
        app = open_app(page, visit, **link, **view)
        # The sidebar is the same on every page, so once is enough.
        monkeypatch.setattr(shell, "show_sidebar", lambda lab: [])
        assert shows(app) or app.latex or page in ("model", "step_by_step") or app.dataframe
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
        ("descend", "method=stochastic&alpha=0.6", "Diverged .* shot up to", "Hovering"),
        (
            "learning_rate",
            "race=typed&alphas=0.05,0.15,1.5",
            "0.15 arrives first, in 173 ",
            "in 100",
        ),
        ("learning_rate", "view=stopping&alpha=5&max_iter=1000", "overflows", "e90"),
        ("learning_rate", "view=why&data=round&alpha=1", "by 0 along", "zigzags"),
        ("methods", "batch_size=64&momentum=0", "Mini-batch of 64", "Momentum (and Adam )?coast"),
        ("methods", "data=longley", "A batch of 32 would hold every row", "of 32 α"),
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
        ("model", "data=typed&table=x+y%0A1+2%0A2+4%0A3+6", "y = 0 \\+ 2 × x", "e-1"),
        ("model", "view=assumptions&curvature=1", "^Take care The errors follow a curve", "normal"),
        ("model", "view=assumptions&rows=8", "too few to be sure", "No bend"),
        (
            "step_by_step",
            "data=typed&table=x+y%0A1+2%0A2+4%0A3+6&alpha=1&iteration=2&stage=7",
            "from 0 to 0",
            "e-",
        ),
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
