"""Rows that summarise others are known by their values, and rows of data stay."""

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
from tests.reading.random_sheets import honest, with_summaries
from tests.reading.test_workbooks_as_kept import csv, xlsx

NAMES = ["Name", "ID", "Group", "Quiz", "Exam"]
CLASS = [
    [name, 501 + n, "A", quiz, exam]
    for n, (name, quiz, exam) in enumerate(
        zip(["Ann", "Ben", "Cy", "Di", "Ed"], [7, 9, 4, 8, 6], [61, 70, 48, 67, 59], strict=True)
    )
]


@pytest.mark.parametrize("seed", range(100, 300))
def test_summaries_go_whatever_their_label_and_place_and_are_named(seed):
    rows, data, about = with_summaries(seed)
    table = gd.read_table(xlsx({"Data": rows}) if seed % 10 == 0 else csv(rows))
    assert table.frame.select_dtypes("number").to_numpy().tolist() == data, about
    assert any(note.startswith("Left out row") for note in table.notes)


@pytest.mark.parametrize("seed", range(400))
def test_a_table_of_data_alone_loses_no_row(seed):
    rows, kind = honest(seed)
    assert len(gd.read_table(csv(rows), separator=",").frame) == len(rows) - 1, kind


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([["Barème", "", "", 12, 75]], []),
        ([["Out of", "", "A", 10, 100]], []),
        ([["Points Possible", "", "", "(read only)", 100]], []),
        ([], [["Points Possible", "", "", 10, 100]]),
        ([], [["Razem", "", "", 34, 305]]),
        ([], [["Total", "", "", "", 305]]),
        ([], [["Total", "", "", 30, 290]]),  # from before the last row was added
    ],
)
def test_rows_round_a_class_are_no_students(above, below):
    frame = gd.read_table(csv([NAMES, *above, *CLASS, *below])).frame
    assert frame.to_numpy().tolist() == CLASS


@pytest.mark.parametrize(
    "student", [["Zoe", 500, "A", 10, 100], ["Zoe", 506, "", 9, 93], ["Max", 506, "A", 9, 71]]
)
def test_the_best_student_stays(student):
    for rows in ([student, *CLASS], [*CLASS, student]):
        assert len(gd.read_table(csv([NAMES, *rows])).frame) == 6


def test_repeated_runs_of_an_experiment_stay():
    mixes = np.random.default_rng(0).uniform(5, 300, (12, 5)).round(1)
    mixes = np.repeat(np.r_[mixes, mixes + 0.02].round(2)[np.argsort([*range(12)] * 2)], 5, axis=0)
    assert len(gd.read_table(csv([list("abcde"), *mixes])).frame) == len(mixes)


@pytest.mark.parametrize("sizes", [[3, 1, 4], [400, 700, 90], [6] * 500])
def test_subtotals_of_one_row_and_of_many(sizes):
    random, rows = np.random.default_rng(0), [["shop", "a", "b", "y"]]
    groups = [random.uniform(1, 99, (size, 3)).round(1) for size in sizes]
    for group in groups:
        rows += [*(["x", *row] for row in group), ["Ergebnis", *group.sum(0).round(1)]]
    rows.append(["Gesamt", *np.vstack(groups).sum(0).round(1)])
    assert np.array_equal(gd.read_table(csv(rows)).frame[["a", "b", "y"]], np.vstack(groups))


def test_a_group_with_no_subtotal_of_its_own_stays_and_so_does_a_row_that_was_chosen():
    data = np.random.default_rng(0).uniform(1, 99, (14, 3)).round(1)
    content = csv([list("abc"), *data[:8], data[:8].sum(0).round(1), *data[8:]])
    assert np.array_equal(gd.read_table(content).frame, data)
    assert len(gd.read_table(content, last_row=10).frame) == 9


def marks(seed, rows):
    random = np.random.default_rng(seed)
    return np.c_[random.integers(5, 11, (rows, 2)), random.integers(40, 100, rows)]


def named(values, prefix="P"):
    return [[f"{prefix}{chr(97 + n)}", *row] for n, row in enumerate(values.tolist())]


@pytest.mark.parametrize("seed", range(20))
def test_a_student_who_resembles_her_neighbour_is_no_subtotal(seed):
    groups, rows = [marks([seed, g], 7) for g in range(3)], [["name", "q1", "q2", "exam"]]
    for g, group in enumerate(groups):
        group[1, :2] = group[0, :2]
        rows += [*named(group, "ABC"[g]), ["Subtotal", *group.sum(0)]]
    assert np.array_equal(gd.read_table(csv(rows)).frame.iloc[:, 1:], np.vstack(groups))


BLOCKS = {
    "five numbers": lambda t: t.quantile([0, 0.25, 0.5, 0.75, 1]).set_axis(
        ["Min", "Q1", "Median", "Q3", "Max"]
    ),
    "described": lambda t: t.describe().round(2),
    "extremes": lambda t: t.agg(["max", "min"]).set_axis(["Highest", "Lowest"]),
}


@pytest.mark.parametrize("size", [8, 25])
@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("block", BLOCKS)
def test_a_block_of_statistics_goes_whole(block, is_first, size):
    data = marks(size, size)
    parts = named(data), BLOCKS[block](pd.DataFrame(data)).reset_index().to_numpy().tolist()
    rows = [["name", "q1", "q2", "exam"], *parts[is_first], *parts[not is_first]]
    assert np.array_equal(gd.read_table(csv(rows)).frame.iloc[:, 1:], data)


@pytest.mark.parametrize(("label", "measure"), [("Total", np.sum), ("Class average", np.mean)])
def test_a_summary_whose_formula_misses_the_last_row_goes(label, measure):
    data = marks(1, 12)
    rows = [["name", "q1", "q2", "exam"], *named(data), [label, *measure(data[:-1], 0).round(2)]]
    assert np.array_equal(gd.read_table(csv(rows)).frame.iloc[:, 1:], data)


def test_two_students_with_the_same_marks_both_stay_under_an_unlabelled_grand_total():
    groups, rows = [marks([9, g], 7) for g in range(3)], [["name", "q1", "q2", "exam"]]
    for g, group in enumerate(groups):
        group[1] = group[0]
        rows += [*named(group, "ABC"[g]), ["Total", *group.sum(0)]]
    rows.append(["Overall", *np.vstack(groups).sum(0)])
    assert np.array_equal(gd.read_table(csv(rows)).frame.iloc[:, 1:], np.vstack(groups))
