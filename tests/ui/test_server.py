import asyncio
import queue
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest
import streamlit as st
from streamlit.runtime.memory_session_storage import MemorySessionStorage

from gd_core.lazy import lazy
from gd_ui import server, streamlit_internals
from gd_ui.resources import absent_visitors, shared_results
from gd_ui.resources.scheduler import Scheduler
from gd_ui.resources.visit import Visit
from gd_ui.session import lab
from tests.apps import every_view, open_app, settings_of, shows, upload, words
from tests.tables import H


def test_one_visitors_slow_value_does_not_hold_up_anothers():
    class Lab:
        def __init__(self, wait):
            self.wait = wait

        @lazy
        def value(self):
            return self.wait()

    began, done = threading.Event(), threading.Event()
    slow = Lab(lambda: began.set() or done.wait(60))
    thread = threading.Thread(target=lambda: slow.value)
    thread.start()
    began.wait()
    assert Lab(thread.is_alive).value
    done.set()
    thread.join()


def test_results_go_soon_and_files_after_a_quarter_of_an_hour_also_after_a_return(monkeypatch):
    connected, closed = {"her"}, []
    monkeypatch.setattr(absent_visitors, "_watched", {})
    monkeypatch.setattr(absent_visitors, "_start_sweeping", lambda: None)
    monkeypatch.setattr(streamlit_internals, "session_id", lambda: "her")
    monkeypatch.setattr(streamlit_internals, "has_disconnected", lambda who: who not in connected)
    monkeypatch.setattr(streamlit_internals, "close_session", closed.append)
    monkeypatch.setattr(absent_visitors.time, "monotonic", lambda: 0)
    visit = Visit(uploads={"digest": "a file"}, results={"run": ("key", "a run")})
    absent_visitors.release_on_leaving(visit, "her key")
    assert [*map(absent_visitors.session_with, ["her key", "her kéy", ""])] == ["her", None, None]

    def at(minutes, is_there):
        (connected.add if is_there else connected.discard)("her")
        absent_visitors.sweep(60 * minutes, 1200)
        return {name for name, held in vars(visit).items() if held}

    assert at(0.1, False) == at(30, True) == {"uploads", "results"}
    assert at(31, False) == at(45.5, False) == {"uploads"}
    assert (at(49, False), closed) == (set(), ["her"])
    assert absent_visitors.session_with("her key") is None


@pytest.mark.parametrize(("head_start", "order"), [(60, [1, 2]), (0.001, [2, 1])])
def test_the_next_in_line_waits_only_for_a_quick_one(head_start, order):
    line, finished = Scheduler(head_start), []

    def second():
        with line.turn():
            finished.append(2)

    with line.turn():
        thread = threading.Thread(target=second)
        thread.start()
        thread.join(0.05 if head_start > 1 else 60)
        finished.append(1)
    thread.join()
    assert finished == order


@pytest.fixture
def shared():
    shared_results.forget()
    return shared_results._kept


def test_a_second_visitor_gets_the_same_page_without_a_run(shared, monkeypatch):
    first = open_app(alpha=1.4)
    monkeypatch.setattr(lab, "run_within_bounds", None)
    second = open_app(alpha=1.4)
    assert (shows(second), words(second)) == (shows(first), words(first))


@pytest.mark.parametrize(
    "other", [{"seed": 1}, {"rows": 50}, {"data": "penguins"}, {"symbol": "theta"}, {"ddof": 1}]
)
def test_a_shared_result_is_the_one_that_she_would_have_got_alone(shared, other):
    alone = open_app(alpha=1.4, **other)
    shared_results.forget()
    open_app(alpha=1.4)
    after = open_app(alpha=1.4, **other)
    assert (shows(after), words(after)) == (shows(alone), words(alone))


def test_nothing_uploaded_or_typed_is_shared(shared):
    table = "secret y\n1 2\n2 5\n3 6"
    for page, view in every_view():
        open_app(page, data="typed", table=table, **view)
    app = open_app(data="upload")
    upload(app, "secret.csv", H.add_prefix("secret").to_csv(index=False).encode())
    assert shows(app)
    assert "secret" not in repr(shared)
    assert all(key[1][0][0] == "houses" for key in shared if isinstance(key, tuple))
    app.selectbox(key="data").set_value("typed").run()
    app.text_area(key="table").set_value(table).run()
    app.selectbox(key="data").set_value("houses").run()
    assert shared
    assert shows(open_app(lesson="secret"))
    assert "secret" not in repr(shared)


def test_shared_results_are_bounded_and_the_least_used_goes_first(shared, monkeypatch):
    monkeypatch.setattr(shared_results, "MOST_BYTES", 2500)
    for key in "abac":
        shared_results.get(key, lambda: bytes(1000))
    assert list(shared) == ["a", "c"]
    assert shared_results.get("large", lambda: bytes(3000)) == bytes(3000)
    assert "large" not in shared


def test_a_change_of_alpha_alone_leaves_the_sidebar_undrawn_but_up_to_date(monkeypatch):
    app, drawn = open_app(), []
    monkeypatch.setattr("gd_ui.layout.sidebar.data.source", drawn.append)
    app.text_input(key="alpha").set_value("0.3").run()
    assert not drawn
    assert app.query_params["alpha"] in ("0.3", ["0.3"])
    assert shows(app) == shows(open_app(alpha=0.3))
    app.selectbox(key="scaling").set_value("mean").run()
    assert settings_of(app).alpha == 0.3
    app.text_input(key="alpha").set_value("0.2").run()
    app.selectbox(key="method").set_value("momentum").run()
    assert settings_of(app).alpha == 0.2


def test_a_notice_comes_and_goes_with_a_change_of_alpha():
    app = open_app()
    assert "was not used" in words(app.text_input(key="alpha").set_value("x").run())
    assert "was not used" not in words(app.text_input(key="alpha").set_value("0.3").run())


@pytest.mark.parametrize(
    ("listening", "headless", "printed", "opened"),
    [("0.0.0.0", False, "http://10.1.2.3:8600/lab", True), ("localhost", True, "", False)],
)
def test_starting_opens_a_browser_and_prints_the_address_for_a_class(
    listening, headless, printed, opened, monkeypatch, capsys
):
    options = {"address": listening, "port": 8600, "baseUrlPath": "lab", "headless": headless}
    cards = {"lo": "127.0.0.1", "wifi": "10.1.2.3"}
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    monkeypatch.setattr(st, "get_option", lambda name: options.get(name.removeprefix("server.")))
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(cards, SimpleNamespace(isup=1))
    )
    monkeypatch.setattr(server.webbrowser, "open", (urls := queue.SimpleQueue()).put)

    async def start_and_stop():
        async with server.lifespan(None):
            pass

    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's loop
        pool.submit(asyncio.run, start_and_stop()).result()
    assert capsys.readouterr().out.partition("class: ")[2].strip() == printed
    assert urls.get(timeout=60) == "http://localhost:8600/lab" if opened else urls.empty()


def test_streamlit_keeps_a_whole_halls_disconnected_sessions():
    server.prepare()
    storage = MemorySessionStorage()
    for number in range(500):
        storage.save(SimpleNamespace(session=SimpleNamespace(id=str(number))))
    assert len(storage.list()) == 500
