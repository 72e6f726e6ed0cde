"""A comparison of models as a page to print and hand in."""

from collections.abc import Sequence

from gd_view.documents.document import document, tag
from gd_view.documents.figure_page import figure_frame
from gd_view.documents.table import table_html
from gd_view.picture import Picture
from gd_view.wording.comparison import Compared, as_shown, comparison
from gd_view.wording.model import equation
from gd_view.wording.numbers import number


def record(models: Sequence[Compared], picture: Picture) -> str:
    header, *rows = as_shown(comparison(models), 200)
    parts = [tag("p", picture.caption), table_html(header, rows), tag("p", picture.sentence)]
    for one in models:
        design, model = one.problem.design, one.model
        values = [model.intercept] * one.problem.intercept + model.coef.tolist()
        written = equation(design.target, design.names, [number(value, 7) for value in values])
        parts.append(tag("p", f"{one.name}: {written}"))
    return document("Models compared", "".join([*parts, figure_frame(picture.show, "")]))
