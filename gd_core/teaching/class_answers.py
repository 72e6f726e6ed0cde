"""A table of a class's answers, marked against its set."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from gd_core.errors import DataError
from gd_core.teaching.marking import Mark, mark
from gd_core.teaching.questions import ITERATIONS, Question, name_key

NAME, CODE = "Name", "Question"


@dataclass(frozen=True)
class Marked:
    mark: Mark | None  # None if nothing could be marked
    remark: str = ""


def mark_class(
    questions: Mapping[str, Question], written: pd.DataFrame, progress: Callable[[float], None]
) -> tuple[dict[str, Marked], list[str]]:
    """Each student's mark, and the names that are not on the list.

    `written` holds text: a name, perhaps the question's code, then each iteration's coefficients.
    """
    width = next(iter(questions.values())).problem.n_parameters
    has_codes = CODE.casefold() in (str(name).casefold() for name in written.columns[1:2])
    if written.shape[1] < (needed := 1 + has_codes + ITERATIONS * width):
        raise DataError(
            f"It has {written.shape[1]} columns and needs {needed}: the name, then the {width} "
            "coefficients after each iteration. Fill in the blank table."
        )
    listed = {name_key(name): name for name in questions}
    rows: dict[str, list[list[str]]] = {name: [] for name in questions}
    strangers = []
    for name, *cells in (
        written.iloc[:, :needed].astype(object).fillna("").astype(str).to_numpy().tolist()
    ):
        if name_key(name) in listed:
            rows[listed[name_key(name)]].append([cell.strip() for cell in cells])
        elif name.strip():
            strangers.append(name)
    if not any(rows.values()):
        raise DataError("No name in its first column is on the class list.")
    marks = {}
    for done, (name, question) in enumerate(questions.items()):
        marks[name] = _marked(question, rows[name], has_codes, width)
        progress(done / len(questions))
    return marks, strangers


def _marked(question: Question, rows: list[list[str]], has_codes: bool, width: int) -> Marked:
    if len({tuple(row) for row in rows}) > 1:
        return Marked(None, "Not marked: there are different answers under this name.")
    cells = rows[0][has_codes:] if rows else []
    if not any(cells):
        return Marked(None, "No answer.")
    if has_codes and rows[0][0].upper() not in ("", question.code):
        return Marked(
            None,
            "Not marked: the answer is to another question. Use the set name, method and "
            "conventions that the sheet was made with.",
        )
    parts = {(t + 1, "next_beta"): cells[t * width : (t + 1) * width] for t in range(ITERATIONS)}
    whole = {place: texts for place, texts in parts.items() if all(texts)}
    try:
        return Marked(
            mark(question, whole), ("Some cells are empty." if len(whole) < ITERATIONS else "")
        )
    except DataError as error:
        return Marked(None, f"Not marked: {error}")
