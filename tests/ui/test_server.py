import threading

from gd_core.lazy import lazy
from gd_ui import streamlit_internals
from gd_ui.session import absent_visitors
from gd_ui.session.visit import Visit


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
    monkeypatch.setattr(streamlit_internals, "session_id", lambda: "her")
    monkeypatch.setattr(streamlit_internals, "has_disconnected", lambda who: who not in connected)
    monkeypatch.setattr(streamlit_internals, "close_session", closed.append)
    monkeypatch.setattr(absent_visitors.time, "monotonic", lambda: 0)
    visit = Visit(uploads={"digest": "a file"}, results={"run": ("key", "a run")})
    absent_visitors.release_on_leaving(visit)

    def at(minutes, is_there):
        (connected.add if is_there else connected.discard)("her")
        absent_visitors.sweep(60 * minutes, 1200)
        return {name for name, held in vars(visit).items() if held}

    assert at(0.1, False) == at(30, True) == {"uploads", "results"}
    assert at(31, False) == at(45.5, False) == {"uploads"}
    assert (at(49, False), closed) == (set(), ["her"])
