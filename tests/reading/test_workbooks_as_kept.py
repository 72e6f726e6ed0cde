"""Workbooks as people keep them: with summaries, working columns and reports."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import gd_core as gd
from gd_core.data.limits import Limits
from gd_core.data.roles import suggest_columns

CASES = json.loads((Path(__file__).parent / "more_tables.json").read_text())
CASES += json.loads((Path(__file__).parent / "summary_rows.json").read_text())
REPORT = next(case for case in CASES if "sheets" in case)["sheets"]["Sheet2"]
POINTS = [[1, 3.5], [2, 4.25], [4, 8], [5, 9.5], [7, 12], [9, 17.5]]


def xlsx(sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def ods_cell(value, more=""):
    kind = "string" if isinstance(value, str) else "percentage" if "%" in more else "float"
    stored = "" if isinstance(value, str) else f'office:value="{value}"'
    opening = f'<table:table-cell office:value-type="{kind}" {stored} {more.strip("%")}>'
    return f"{opening}<text:p>{value}</text:p></table:table-cell>"


def ods(rows, extra=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{''.join(map(ods_cell, r))}</table:table-row>" for r in rows)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet1">{body}{extra}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows).encode()


def model(content, **options):
    frame = gd.read_table(content, **options).frame
    target, features = suggest_columns(frame)
    return len(frame.dropna(subset=[target, *features])), target, features


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["about"])
def test_known_cases(case):
    content = case.get("text", "").encode() or bytes.fromhex(case.get("hex", ""))
    content = content or (xlsx(case["sheets"]) if "sheets" in case else ods(case["ods"]["Sheet1"]))
    (rows, target, features), right = model(content), case["right"]
    assert (rows, target) == (right["rows"], right.get("target", target))
    assert features == right.get("features", features)
    assert right.get("last_name_holds", "") in gd.read_table(content).frame.columns[-1]


@pytest.mark.parametrize("seed", range(30))
def test_summary_rows_go_whatever_their_label_and_column(seed):
    random = np.random.default_rng(seed)
    data = random.uniform(1, 90, (random.integers(5, 40), 4)).round(1)
    measures = {"Sum": np.sum, "Average": np.mean, "Max": np.max, "Średnia": np.mean, "Var": np.var}
    rows, place = [["a", "b", "c", "y"], *data.tolist()], random.integers(2)
    for label in random.permutation(list(measures))[: random.integers(1, 5)]:
        rows.append([""] * place + [str(label), *measures[label](data, 0)[place + 1 :].tolist()])
    for content in (csv(rows), xlsx({"Data": rows})):
        assert np.array_equal(gd.read_table(content).frame.to_numpy(float), data)


def test_a_report_with_its_residuals_loses_to_the_data_on_any_sheet_or_beside_it():
    residuals = [["Observation", "Predicted y", "Residuals"]]
    residuals += [[n, y + 0.2 * (-1) ** n, -0.2 * (-1) ** n] for n, (_, y) in enumerate(POINTS, 1)]
    data = [["x", "y"], *POINTS]
    assert model(xlsx({"R": [*REPORT, [], *residuals], "D": data})) == (6, "y", ["x"])
    beside = [[*(data[n] if n < len(data) else [None] * 2), None, *r] for n, r in enumerate(REPORT)]
    assert model(xlsx({"D": beside})) == (6, "y", ["x"])


def test_predictions_and_errors_are_known_by_their_values_and_a_profit_is_not_one():
    rows = [[x, y, round(1.7 * x + 1.2, 2), round(y - 1.7 * x - 1.2, 2)] for x, y in POINTS]
    assert model(csv([["Zeit", "Weg", "Prognose", "Fehler"], *rows])) == (6, "Weg", ["Zeit"])
    rows = [[y * 3, x, y * 3 - x] for x, y in POINTS]
    assert model(csv([["income", "outlay", "gain"], *rows]))[1] == "gain"


@pytest.mark.parametrize(
    ("names", "target"),
    [
        (["Price (USD)", "area"], "Price (USD)"),
        (["price per night", "rooms"], "price per night"),
        (["Years of sales experience", "bonus"], "bonus"),
        (["quality control hours", "defects"], "defects"),
    ],
)
def test_a_target_word_counts_only_where_it_is_what_is_measured(names, target):
    assert model(csv([names, *POINTS]))[1] == target


def test_opendocument_shows_percentages_and_keeps_the_limits():
    row = "<table:table-row {}>{}</table:table-row>".format
    percent = row("", ods_cell(3) + ods_cell(0.075, "%"))
    padding = row('table:number-rows-repeated="1048000"', "<table:table-cell/>")
    assert gd.read_table(ods([["x", "y"]], percent + padding)).frame.y[0] == 7.5
    wide = ods_cell(1, 'table:number-columns-repeated="1000"')
    long_text = ods_cell("a" * 100_000, 'table:number-columns-repeated="100"')
    for extra in (
        row('table:number-rows-repeated="900000"', wide),
        padding + percent,
        row("", long_text),
    ):
        with pytest.raises(gd.DataError, match="limit"):
            gd.read_table(ods([["x", "y"]], extra), limits=Limits(1))


@pytest.mark.parametrize("save", [csv, lambda rows: xlsx({"Data": rows})])
def test_the_sheet_is_shown_as_it_is_and_its_first_and_last_row_can_be_set(save):
    content = save(
        [["A survey"], ["x", "y"], *POINTS, ["Total", 54.75], [], ["u", "v"], [1, 2], [3, 5]]
    )
    kinds = {row.number: row.kind for row in gd.read_table(content).excerpt}
    assert [kinds[n] for n in (1, 2, 3, 8, 9, 13)] == [
        "left out", "header", "data", "data", "left out", "left out",
    ]  # fmt: skip
    assert gd.read_table(content, first_row=4, last_row=6).frame.to_numpy().tolist() == POINTS[1:4]
    assert len(gd.read_table(content, last_row=9).frame) == 7
    assert gd.read_table(content, first_row=12).frame.to_dict("list") == {"u": [1, 3], "v": [2, 5]}
    with pytest.raises(gd.DataError, match="above"):
        gd.read_table(content, first_row=6, last_row=4)


MARKS = [["Ann", 2, 7, 52], ["Bob", 4, 6, 58], ["Cy", 5, 8, 71], ["Di", 7, 5, 69]]
MARKS += [["Ed", 8, 7, 83], ["Flo", 3, 9, 60], ["Gus", 6, 6.5, 72], ["Hal", 9, 8, 91]]
MEANS, SPREADS = [5.5, 7.0625, 69.5], [2.4495, 1.266, 12.9945]


@pytest.mark.parametrize(
    "rows",
    [
        [*MARKS, ["Average", *MEANS], ["St. dev", *SPREADS], ["n", 8, 8, 8]],
        [*MARKS, [], ["", *MEANS], ["", *SPREADS]],
        [["Class average", *MEANS], *MARKS],
        [*MARKS[:4], ["A average", 4.5, 6.5, 62.5], *MARKS[4:], ["B average", 6.5, 7.625, 76.5]],
    ],
)
def test_averages_go_wherever_they_stand_and_whatever_follows_them(rows):
    frame = gd.read_table(csv([["Student", "Hours", "Sleep", "Score"], *rows])).frame
    assert frame.to_numpy().tolist() == MARKS


def test_a_column_made_from_the_target_is_no_feature():
    rows = [[x, y, x * y, y - 9.125] for x, y in POINTS]
    assert model(csv([["x", "y", "x*y", "y - mean"], *rows])) == (6, "y", ["x"])
    rows = [[*r, 20 + 5 * r[1] + 3 * r[2], r[3] - 20 - 5 * r[1] - 3 * r[2]] for r in MARKS]
    names = ["Student", "Hours", "Sleep", "Score", "Predicted", "Error", "Error^2"]
    sheet = [names, *([*r, r[-1] ** 2] for r in rows), [None] * 5 + ["SSE", 300]]
    assert model(xlsx({"Data": sheet})) == (8, "Score", ["Hours", "Sleep"])
