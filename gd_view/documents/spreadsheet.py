"""CSV files in which users' text cannot become a spreadsheet formula."""

import csv
import re
from typing import Any

import pandas as pd

from gd_core import Problem, Run, Verdict
from gd_core.data.table import Reading
from gd_core.problem.predictions import Predictions

# Also after a semicolon, tab or line break, where a spreadsheet set up otherwise starts a new cell.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
_SIGNED_NUMBER = re.compile(r"[-+]([\d.,]+([eE][-+]?\d+)? ?%?)?")


def as_text(value: object) -> object:
    is_safe = not isinstance(value, str) or _SIGNED_NUMBER.fullmatch(value)
    return value if is_safe else _FORMULA_START.sub(r"\1'", str(value))


def to_csv(frame: pd.DataFrame, like: Reading | None = None) -> bytes:
    """With the semicolons and decimal commas of the file that `like` describes, if it had them."""
    safe = frame.set_axis(range(frame.shape[1]), axis="columns")
    has_commas = like is not None and like.decimal == ","
    separator = ";" if has_commas or (like and like.separator == ";") else ","
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "fiub":
            safe[position] = safe[position].astype(object).map(as_text)
    header = [str(as_text(str(name))) for name in frame.columns]
    text = safe.to_csv(
        index=False,
        header=header,
        quoting=csv.QUOTE_NONNUMERIC,
        sep=separator,
        decimal="," if has_commas else ".",
    )
    return text.encode("utf-8-sig")  # the byte-order mark is how Excel knows UTF-8


def with_predictions(
    run: Run, found: Predictions, frame: pd.DataFrame, written: pd.DataFrame | None
) -> pd.DataFrame:
    """The table and its predictions. Cells that the model does not use stay as written."""
    design = run.problem.design
    table = frame.copy() if written is None else written.copy()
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
    return table.assign(**added)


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
    return to_csv(pd.DataFrame(problem.require_rows("The script").take(), columns=names))
