import threading

from gd_core.lazy import lazy
from gd_ui import leaving, streamlit_internals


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
    monkeypatch.setattr(leaving, "_visits", {})
    monkeypatch.setattr(streamlit_internals, "session_id", lambda: "her")
    monkeypatch.setattr(streamlit_internals, "is_connected", connected.__contains__)
    monkeypatch.setattr(streamlit_internals, "close_session", closed.append)
    monkeypatch.setattr(leaving.time, "monotonic", lambda: 0)
    belongings = {"uploads": "a file", "memory": "results"}
    leaving.release_on_leaving(belongings)

    def at(minutes, is_there):
        (connected.add if is_there else connected.discard)("her")
        leaving.sweep(60 * minutes, 1200)
        return set(belongings)

    assert at(0.1, False) == at(30, True) == {"uploads", "memory"}
    assert at(31, False) == at(45.5, False) == {"uploads"}
    assert (at(49, False), closed) == (set(), ["her"])
