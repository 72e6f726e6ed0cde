"""Things to take away. Each is made only when its button is pressed."""

from collections.abc import Callable

import streamlit as st

from gd_core import Verdict, assumptions
from gd_core.phrases import listed, rows_named
from gd_core.problem.predictions import predict_rows
from gd_core.problem.rows import block_spans
from gd_ui.layout import text
from gd_ui.layout.banner import cure_for
from gd_ui.layout.download import offer_download
from gd_ui.session import sources
from gd_ui.session.lab import Lab
from gd_ui.session.settings import as_text
from gd_ui.session.tables import CATALOGUE
from gd_view.charts.descent_show import descent_show
from gd_view.documents import script
from gd_view.documents.csv_text import NUMBER_BYTES, megabytes_for_csv, to_csv
from gd_view.documents.report import report
from gd_view.documents.spreadsheet import (
    history_csv,
    megabytes_for_training_csv,
    training_csv,
    with_predictions,
)
from gd_view.wording import columns, labels
from gd_view.wording.assumptions import findings
from gd_view.wording.model import results_of
from gd_view.wording.verdicts import account_of

_FOR_A_PREDICTION = 100 / 2**20  # MB


def downloads(lab: Lab) -> None:
    problem, run, settings = lab.problem, lab.run, lab.settings
    # Downloads are made outside the visitor's session, so all they need is gathered here.
    sample, symbol, dataset = lab.sample, lab.symbol, lab.dataset
    axes, described = settings.axes, _described(lab)
    account = account_of(run, cure_for(run))
    read_written = sources.cells_as_written(settings, lab.visit)
    # MB: about eight copies of a block of rows.
    block = min(problem.n_rows, block_spans(problem.n_rows, problem.n_parameters)[0].stop)
    for_blocks = 8 * 8 * block * problem.n_parameters / 2**20
    is_finished = run.verdict is Verdict.CONVERGED

    def make_report() -> str:
        results = results_of(run, symbol, dataset.truth, with_mae=True)
        checks = []
        if not problem.loses_digits:  # they are checks of the fit without its ridge
            rank = len(problem.unpenalised.bowl.curvatures)
            checks = findings(assumptions(problem), problem.n_rows, rank)
        return report(account, described, results, checks, descent_show(run, sample, symbol, axes))

    def make_predictions() -> bytes:
        frame, design = dataset.table.frame, problem.design
        # Reading the file again takes the most memory, and only unused cells need it.
        is_all_used = {*frame.columns} <= {*design.inputs, design.target} & {*dataset.numeric}
        written = None if is_all_used and not design.dropped_rows else read_written()
        found = predict_rows(problem, run.model, frame, written)
        return to_csv(with_predictions(run, found, frame, written), dataset.table.reading)

    _offer(
        "Report",
        "report.html",
        "The settings, verdict, results, intervals, checks and player. It opens offline.",
        make_report,
        for_blocks,
    )
    _offer(
        "NumPy script",
        "descent.py",
        "Repeats this run, step for step.",
        lambda: script.numpy_script(run, lab.settings.symbol),
    )
    if script.needs_data_file(problem):
        _offer(
            "Its data",
            script.DATA_FILE,
            "Save it beside the script.",
            lambda: training_csv(problem),
            megabytes_for_training_csv(problem) + for_blocks,
        )
    thinned = " Of the late ones, only some." if len(run.steps) <= run.iterations else ""
    _offer(
        "History",
        "history.csv",
        f"The cost and coefficients at each iteration.{thinned}",
        lambda: history_csv(run, dataset.table.reading),
        (8 + NUMBER_BYTES) * run.betas.size / 2**20,
    )
    if run.verdict is Verdict.DIVERGED:
        text.aside("A diverged run gives no model, so there are no predictions to download.")
    else:
        _offer(
            "Predictions",
            "predictions.csv",
            "The table, with this run's prediction for each row."
            + (
                " The descent is unfinished, so these are not yet the best ones."
                if not is_finished
                else ""
            ),
            make_predictions,
            megabytes_for_csv(dataset.table.frame)
            + _FOR_A_PREDICTION * len(dataset.table.frame)
            + for_blocks,
        )
    if not script.needs_data_file(problem):
        with st.expander("Read the script"):
            st.code(script.numpy_script(run, lab.settings.symbol), height=420)


def _offer(
    label: str, name: str, description: str, make: Callable[[], str | bytes], megabytes: float = 0
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_download(label, name, make, megabytes, width=150)
        text.aside(description)


def _described(lab: Lab) -> list[list[str]]:
    settings = lab.settings
    formula = labels.scaling_formula(settings.scaling, settings.intercept)
    method = lab.plan.method
    options = [f"{name.replace('_', ' ')} {value}" for name, value in method.options.items()]
    facts = {
        "Data": CATALOGUE[settings.data][0] if settings.data in CATALOGUE else settings.file,
        "Rows": columns.rows_used(lab.problem),
        **({"Left out by hand": rows_named(settings.left_out)} if settings.left_out else {}),
        "Target": lab.target,
        "Features": listed(lab.features, 30),
        "Scaling": formula
        + (f", σ divided by {labels.DDOFS[settings.ddof]}" if "σ" in formula else ""),
        "Cost J": labels.COSTS[settings.cost],
        "Method": ", ".join([method.title, *options]),
        "Learning rate α": lab.alpha,
        **({"Decay τ": settings.decay} if settings.decay else {}),
        **({"Ridge λ": settings.ridge} if settings.ridge else {}),
        **({"Lasso λ": f"{as_text(settings.lasso)}, not used here"} if settings.lasso else {}),
        "Start": settings.start,
        "Stop": labels.stops(lab.symbol)[settings.stop].replace("tolerance", as_text(settings.tol)),
        "Most iterations": "as needed" if settings.max_iter is None else settings.max_iter,
        "Seed": settings.seed,
    }
    return [[name, as_text(value)] for name, value in facts.items()]
