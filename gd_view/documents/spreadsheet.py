"""The tables that can be downloaded: predictions, a run's history and the training rows."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from gd_core import Problem, Run, Verdict
from gd_core.data.table import Reading
from gd_core.problem.predictions import Predictions
from gd_view.documents.csv_text import NUMBER_BYTES, blocks_to_csv, to_csv


def with_predictions(
    run: Run, found: Predictions, frame: pd.DataFrame, written: pd.DataFrame | None
) -> pd.DataFrame:
    """The table and its predictions. Cells that the model does not use stay as written."""
    design = run.problem.design
    table = dict((frame if written is None else written).items())
    for name in (*design.inputs, design.target):
        if name in frame.columns and frame[name].dtype.kind in "fiu":
            table[name] = frame[name]
    is_finished = run.verdict is Verdict.CONVERGED
    added: dict[str, Any] = {
        f"predicted {design.target}{'' if is_finished else ' (unfinished descent)'}": found.values,
        **({} if found.ends is None else {"95% low": found.ends[0], "95% high": found.ends[1]}),
        "outside the training range": found.outside.array,
        **(
            {"why there is no prediction": found.reasons.array}
            if (found.reasons != "").any()
            else {}
        ),
    }
    while any(name in frame.columns for name in added):
        added = {f"{name} (new)": values for name, values in added.items()}
    return pd.DataFrame(table | added, copy=False)


def history_csv(run: Run, like: Reading | None = None) -> bytes:
    scaled = " (scaled)" if run.problem.scaling != "none" else ""
    frame = pd.DataFrame(run.betas, columns=[n + scaled for n in run.problem.parameter_names])
    if run.test_costs is not None:
        frame.insert(frame.shape[1], "test cost", run.test_costs, allow_duplicates=True)
    frame.insert(0, "cost", run.costs, allow_duplicates=True)
    frame.insert(0, "iteration", run.steps, allow_duplicates=True)
    return to_csv(frame, like)


def training_csv(problem: Problem) -> bytes:
    """The rows that were used, with indicators made and nothing scaled."""
    names = [" ".join(str(n).split()) for n in (*problem.design.names, problem.design.target)]
    rows = problem.require_rows("The script")
    kinds = [np.float64 if term.level is None else np.int8 for term in rows.terms]
    blocks = (map(pa.array, map(np.asarray, block.T, kinds)) for block in rows.blocks())
    return blocks_to_csv(names, map(list, blocks))


def megabytes_for_training_csv(problem: Problem) -> float:
    widths = (NUMBER_BYTES if term.level is None else 2 for term in problem.design.terms)
    return problem.n_rows * (sum(widths) + NUMBER_BYTES) / 2**20
