"""A reading stays within the memory that it asks for, and a server within its budget."""

import io
import sys
import threading
import zipfile

import pytest

from benchmarks import costly_files as files
from benchmarks.reading_memory import in_a_process
from gd_core import DataError, read_table
from gd_core.data.limits import Limits
from gd_ui.resources import heavy_jobs, memory
from gd_ui.resources.gate import Gate
from gd_ui.resources.reading_turn import LABEL, SPARE_MEGABYTES
from gd_ui.resources.visit import ServerFull, Upload, Visit
from gd_ui.session import sources
from gd_ui.session.settings import Settings

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="peaks are read from /proc")
SWELLING = files.swelling_files(Limits(1).cells)
PAST_A_LIMIT = [
    *(f"ods, {what}" for what in ("two full sheets", "many sheets", "a row too many", "spaces")),
    *(f"ods, {what}" for what in ("repeats at the end", "a far cell at the end", "repeated text")),
    *(f"xlsx, {what}" for what in ("a row too many", "a far cell at the end", "shared text")),
    *(f"xlsx, {what}" for what in ("merged text", "many sheets")),
    *(f"xls, {what}" for what in ("a far column", "shared text", "many sheets")),
    *(f"parquet, {what}" for what in ("runs", "a dictionary", "prefixes")),
    *(f"csv, {what}" for what in ("commas", "a wide first row", "a wide last row", "wide rows")),
    "csv, a wide header",
]
REPEATED_ROWS = files.full_tables(500_000)["ods, repeated rows"]()


def saved(folder, contents):
    paths = [folder / str(place) for place in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    return paths


def visitor(content):
    return Settings(data="upload", digest="0"), Visit({"0": Upload("file", content, "0")})


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_that_swells_past_a_limit_is_refused_by_that_limit(name):
    with pytest.raises(DataError, match=r"limit (of|is) \d") as refusal:
        read_table(SWELLING[name](), limits=Limits(1))
    assert "file is larger" not in str(refusal.value)


@pytest.mark.parametrize(
    "name", [name for name in PAST_A_LIMIT if "too many" in name or "end" in name]
)
def test_a_long_workbook_is_refused_before_its_cells_are_parsed(name):
    shares = []
    with pytest.raises(DataError, match="100,000 cells"):
        read_table(SWELLING[name](), limits=Limits(1), progress=shares.append)
    assert len([share for share in shares if share]) <= 3  # its list of sheets, and two of links


def test_limits_hold_however_the_xml_is_spelt():
    repeated = files.ods_row(files.ods_cell(1, 20), 9_000).replace('="', " = '").replace('"', "'")
    far = "<x:row xmlns:x='a'><x:c r='Z9000'><x:v>1</x:v></x:c></x:row>"
    for content in (files.ods([], repeated), files.xlsx([["x"]], far)):
        with pytest.raises(DataError, match="100,000 cells"):
            read_table(content, limits=Limits(1))


def test_a_step_that_no_default_server_could_hold_names_the_limit():
    with pytest.raises(DataError, match="memory, which is past the limit of 300 MB"):
        read_table(b"\n" * 1_500_000 + b"x,y\n1,2\n", limits=Limits(30))


def test_empty_cells_to_the_sheets_end_count_for_nothing():
    blank = '<table:table-cell table:style-name="ce1" table:number-columns-repeated="16382"/>'
    rows = [files.ods_row(files.ods_cell(x) + files.ods_cell(x * x) + blank) for x in (1, 2, 4)]
    sheet = [*rows, files.ods_row(blank, 1_048_573)]
    table = read_table(files.ods_of(sheet, sheet, sheet), limits=Limits(1))
    assert table.frame.to_numpy().tolist() == [[1, 1], [2, 4], [4, 16]]


@on_linux
def test_visitors_at_once_stay_within_the_budget(tmp_path):
    rows = [
        files.ods_row(files.ods_cell(n, 10) + files.ods_cell(n * n, 10), 50_000) for n in (1, 2, 4)
    ]
    numbers = files.ods([], "".join(rows))
    words = files.swelling_files(1_500_000)["ods, repeated words"]()
    assert len(numbers) + len(words) < 2_000
    found = in_a_process("together", *saved(tmp_path, [numbers] * 5))
    assert found["outcomes"] == ["read"] * 5
    assert found["peak"] < memory.LEAST_BUDGET
    found = in_a_process("together", *saved(tmp_path, [words] * 8))  # too much to keep
    assert found["peak"] < memory.LEAST_BUDGET


@on_linux
@pytest.mark.thorough
def test_no_step_takes_more_than_it_reserved(tmp_path):
    makers = files.full_tables(1_000_000) | files.swelling_files(1_000_000)
    names = ["csv, mixed", "csv, a footer", "csv, decimal commas", "csv, words as rows"]
    names += ["parquet, times", "parquet, mixed", "ods, repeated rows", "ods, repeated words"]
    names += ["xls, numbers", "xlsx, a survey", "xlsx, a far cell within the limit"]
    found = in_a_process("excesses", 30, *saved(tmp_path, [makers[name]() for name in names]))
    for name, (outcome, excess) in zip(names, found, strict=True):
        assert (name, outcome) == (name, "read")
        assert excess < SPARE_MEGABYTES, name


def test_only_a_reading_that_makes_much_waits_for_another_reading():
    read = []

    def load(content):
        sources.cells_as_written(*visitor(content))()
        read.append(content)

    saves = files.csv, files.xlsx, files.ods, files.parquet
    small = [save(files.table("iwd$nnnn", 8_000)) for save in saves]
    large, *others = (threading.Thread(target=load, args=[c]) for c in (REPEATED_ROWS, *small))
    with heavy_jobs.progress(LABEL):
        large.start()
        for thread in others:
            thread.start()
            thread.join(30)
        large.join(1)
        assert read == small
    large.join(60)
    assert read == [*small, REPEATED_ROWS]


def test_a_full_server_reads_a_small_table_and_no_large_one_however_small_its_file(monkeypatch):
    monkeypatch.setenv("GD_MEMORY_MB", "1")
    assert len(sources.load(*visitor(files.xlsx(files.table("nnn", 600)))).table.frame) == 200
    for read in (sources.load, lambda *given: sources.cells_as_written(*given)()):
        with pytest.raises(ServerFull):
            read(*visitor(REPEATED_ROWS))


def test_a_table_that_no_wait_would_make_room_for_is_not_told_to_wait(monkeypatch):
    monkeypatch.setenv("GD_MEMORY_MB", "20")
    with pytest.raises(ServerFull, match="more memory than this server can spare"):
        sources.load(*visitor(REPEATED_ROWS))
    monkeypatch.setenv("GD_MEMORY_MB", "600")
    monkeypatch.setattr(heavy_jobs, "GATE", Gate(lambda megabytes: False, lambda: None))
    with pytest.raises(ServerFull, match="Try again"):
        sources.load(*visitor(REPEATED_ROWS))


def test_only_the_workbook_that_was_measured_is_opened():
    with zipfile.ZipFile(io.BytesIO(files.xlsx(files.table("nn", 10)))) as book:
        parts = {name: [book.read(name).decode()] for name in book.namelist()}
    moved = {name.replace("xl/", "other/"): text for name, text in parts.items()}
    moved["_rels/.rels"] = [parts["_rels/.rels"][0].replace("xl/", "other/")]
    assert len(read_table(files.zipped(parts)).frame) == 5
    for more in (moved, {"xl/SHAREDstrings.xml": parts["xl/sharedStrings.xml"]}):
        with pytest.raises(DataError, match="damaged"):
            read_table(files.zipped(parts | more))
