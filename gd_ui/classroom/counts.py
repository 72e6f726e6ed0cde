"""A room's answers as a table to download."""

from collections import Counter
from typing import cast

import pandas as pd

from gd_ui.classroom.polls import poll_for
from gd_ui.classroom.room import Room
from gd_ui.lessons.scene import Slot
from gd_view.documents.csv_text import to_csv

_COLUMNS = ["Asked", "Title", "Question", "Round", "Answer", "Right", "Phones"]


def counts_of(room: Room) -> bytes:
    """Questions are numbered in the order in which they were asked. Empty if none was answered."""
    rows = []
    answered = [
        (cast(Slot, slot).scene, [one for one in rounds if one.answers])
        for slot, rounds in room.rounds.items()
        if rounds[0].answers
    ]
    for place, (scene, rounds) in enumerate(answered, 1):
        poll, choices = poll_for(scene), range(0 if scene.ask else len(scene.choices))
        for number, asked in enumerate(rounds, 1):
            counts = Counter(list(asked.answers.values()))
            for answer in sorted({*counts, *choices}):
                named = poll.named(answer)
                mark = "" if scene.ask else "yes" if named == scene.answer else "no"
                rows.append((place, scene.title, poll.text, number, named, mark, counts[answer]))
    return to_csv(pd.DataFrame(rows, columns=_COLUMNS)) if rows else b""
