"""A comparison of models as a page to print and hand in."""

from collections.abc import Sequence

from gd_view.documents.document import document, table, tag
from gd_view.documents.figure_page import figure_frame
from gd_view.picture import Picture
from gd_view.wording.comparison import Compared, as_shown, coefficients, comparison


def record(models: Sequence[Compared], picture: Picture, faults: Sequence[str]) -> str:
    scores, slopes = as_shown(comparison(models), 2_000), coefficients(models)
    parts = [
        tag("p", f"{picture.caption} CV is cross-validation."),
        table(scores[0], scores[1:]),
        *(tag("p", told) for told in (picture.sentence, *faults)),
        tag("h2", "The coefficients, in original units"),
        table(slopes[0], slopes[1:]),
        figure_frame(picture.show, "") if picture.show["panels"] else "",
    ]
    return document("Models compared", "".join(parts))
