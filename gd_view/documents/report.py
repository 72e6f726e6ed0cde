"""One HTML file with the settings, the verdict, the results and the working player."""

from collections.abc import Sequence

from gd_view.charts.show import Show
from gd_view.documents.document import document, table, tag
from gd_view.documents.figure_page import figure_frame
from gd_view.wording.assumptions import CHECKED, Finding
from gd_view.wording.model import Results
from gd_view.wording.verdicts import Account


def report(
    account: Account,
    settings: Sequence[Sequence[str]],
    results: Results,
    checks: Sequence[Finding],
    show: Show,
) -> str:
    parts = [
        tag("h2", account.headline),
        tag("p", account.text),
        figure_frame(show.to_json()),
        tag("h2", "Results"),
        tag("p", results.equation),
        tag("p", results.sentence),
        tag("p", results.uncertainty),
        *(table(rows[0], rows[1:]) for rows in (results.coefficients, results.scores)),
        tag("p", results.small_print),
        tag("h2", "Assumptions of the least-squares fit"),
        table(
            ["Assumption", "Finding", "Why"],
            ([name, one.title, one.sentence] for name, one in zip(CHECKED, checks, strict=True)),
            words=3,
        )
        if checks
        else tag("p", "These cannot be checked, since the powers are too alike. Centre them."),
        tag("h2", "Settings"),
        table(["Setting", "Value"], settings, words=2),
    ]
    return document("Gradient Descent Lab report", "".join(parts))
