"""A class's questions, their key and their marks, to print or to open in a spreadsheet."""

from collections.abc import Mapping

import pandas as pd

from gd_core.teaching.class_answers import CODE, NAME, Marked
from gd_core.teaching.marking import MOST_DECIMALS
from gd_core.teaching.questions import ITERATIONS, Question
from gd_view.documents.csv_text import to_csv
from gd_view.documents.document import document, table, tag
from gd_view.wording.class_marks import mistake_named
from gd_view.wording.questions import coefficient_names, statement, table_of
from gd_view.worked.tex import Tex

Questions = Mapping[str, Question]
_SHEET_STYLES = """
h1 { display: none; }
article { padding-bottom: 3rem; font-size: 12pt; }
article + article { break-before: page; }
.answers td { width: 9em; height: 2.4em; border: 1px solid #777; }
"""


def sheet(title: str, questions: Questions, symbol: str) -> str:
    """A page for each student."""
    pages = []
    for name, question in questions.items():
        names = coefficient_names(question, symbol)
        boxes = [[str(t + 1), *[""] * len(names)] for t in range(ITERATIONS)]
        blanks = table(["After iteration", *names], boxes, len(names) + 1)
        parts = (
            tag("h2", name),
            tag("p", f"{title} · question {question.code}"),
            table(*table_of(question), words=0),
            tag("p", statement(question, symbol)),
            f'<div class="answers">{blanks}</div>',
        )
        pages.append(f"<article>{''.join(parts)}</article>")
    return document(title, "".join(pages), _SHEET_STYLES)


def answer_key(title: str, questions: Questions, symbol: str) -> str:
    rows = []
    for name, question in questions.items():
        written = Tex(question.problem, "beta", MOST_DECIMALS).plain
        answers = (written(value) for step in question.steps for value in step.next_beta)
        rows.append([name, question.code, *answers])
    return document(f"{title}: answer key", table(_header(questions, symbol), rows, words=2))


def blank_answers(questions: Questions, symbol: str) -> bytes:
    given = pd.DataFrame({NAME: list(questions), CODE: [one.code for one in questions.values()]})
    return to_csv(given.reindex(columns=_header(questions, symbol)))


def marks_table(questions: Questions, marks: Mapping[str, Marked]) -> pd.DataFrame:
    found = [one.mark for one in marks.values()]
    return pd.DataFrame(
        {
            NAME: list(marks),
            f"Right iterations, of {ITERATIONS}": pd.Series(
                [one.right_iterations if one else None for one in found], dtype="Int64"
            ),
            "Mistake": [mistake_named(questions[name], one.mark) for name, one in marks.items()],
            "Remark": [one.remark for one in marks.values()],
        }
    )


def _header(questions: Questions, symbol: str) -> list[str]:
    names = coefficient_names(next(iter(questions.values())), symbol)
    return [NAME, CODE, *(f"{name} after {t + 1}" for t in range(ITERATIONS) for name in names)]
