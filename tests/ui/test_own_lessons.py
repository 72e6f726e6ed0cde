import re
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_core import DataError
from gd_ui.layout.site_map import views
from gd_ui.lessons.lesson_file import (
    built_in,
    lesson_text,
    packed,
    read_lesson,
    scene_of,
    unpacked,
)
from gd_ui.lessons.proofing import faults_of
from gd_ui.lessons.staging import prepare
from gd_ui.session.lab import Lab
from gd_ui.shell.asking import picture_fields
from gd_view.charts.palette import RED
from tests.apps import every_view, open_app, settings_of, shows, upload, words
from tests.tables import random_frame

# Version 1, as people may have stored it. Never change these.
STORED = """version = 1

[[scene]]
question = "What does α = 1.5 do?"
choices = ["Converges", "Diverges"]
answer = "Diverges"
link = "data=houses&alpha=1.5"

[[scene]]
title = "Our own table"
text = "It has {a_rows} rows. {a_rows.__class__} {} {0}"
question = "![i](http://127.0.0.1:9/x)"
choices = ["**low**", "<b>high</b>"]
answer = "**low**"
reveal = "J* is {a_lowest}."
page = "learning_rate"
link = "view=cliff&scaling=none&alpha=0.01"
table = \"""
x y
1 1
2 3
3 2\"""
"""
STORED_LINK = (
    "eNo9jbEKAjEQRPv9iiWClRxYWAYRD2zsLcIVa7Ka4JFoNqff5Y_4TSYc3DTDvB1mV3jAkUVSxFvKeMrkAseCPYttfq"
    "ZrB2_OEmpD4xbAmHbhYYDXxFJmri6eCrrEgr9v63W7mvYKrE_BVqrRAFapY4p17s6iNjPow5IHoCgfzm1wwTCG-GjE"
    "USHt0yQsaxqfnnT9ouAPhXg8hw"
)
ASKED = {"question": "?", "choices": ["a", "b"], "answer": "a"}


def load(app, text):
    app.main.file_uploader[0].set_value(("mine.toml", text, "text/plain")).run()
    assert not app.exception
    return words(app)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stored_lesson_is_presented_and_its_text_stays_text(encoding):
    app = open_app("lecturers")
    assert "Question 1 of 2" in load(app, STORED.replace("\n", "\r\n").encode(encoding))
    assert RED not in str(shows(app)[0]["panels"]), "the colour would give the answer away"
    assert "You guessed “Converges”. The answer is “Diverges”. Diverged. α = 1.5 is past" in words(
        app.button(key="guess_0").click().run()
    )
    app.button(key="next").click().run()
    assert "It has 3 rows. {a_rows.__class__} {} {0} ![i](http://127.0.0.1:9/x)" in words(app)
    assert app.button(key="guess_0").label == "` **low** `"
    assert "J* is 0.25." in words(app.button(key="next").click().run())


def test_a_stored_link_asks_and_reveals():
    app = open_app("lessons", lesson=STORED_LINK)
    assert "What does α = 1.5 do?" in words(app)
    assert "Diverged" not in words(app)
    assert "You were right “Diverges”" in words(app.button(key="guess_1").click().run())
    assert "cut short" in words(open_app("lessons", lesson=STORED_LINK[:-9]))
    assert "Load it under For lecturers" in words(open_app("lessons", lesson="mine"))


def test_scenes_are_reordered_and_a_bad_file_loses_none():
    app = open_app("lecturers")
    load(app, STORED.encode())
    app.button(key="Down_0").click().run()
    assert "Scene 2, answer: it must be" in load(
        app, STORED.replace('answer = "**low**"', "answer = 'x'").encode()
    )
    first, second = read_lesson(STORED.encode())
    assert app.session_state["own scenes"] == [second, first]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 5", "newer lab"),
        ("version = 1", "", "version = 4"),
        ("title =", "titel =", "Scene 2, “titel”: there is no such field; is it title"),
        ('question = "What does α = 1.5 do?"', "", "Scene 1, question: it is missing"),
        ('answer = "Diverges"', "answer = 2", "Scene 1, answer: it must be text"),
        ("alpha=1.5", "alpha=fast", "Scene 1, link: alpha=fast is wrong"),
        ("alpha=1.5", "alhpa=1.5", "Scene 1, link: “alhpa” is no setting"),
        ("data=houses", "data=upload", "Scene 1, link: an upload does not travel"),
        ("data=houses", "tab=predict", "Scene 1, link: descend has no tab"),
        ('"learning_rate"', '"lessons"', "Scene 2, page: choose from"),
        ("{a_lowest}", "{b_lowest}", "Scene 2, reveal: there is no run"),
        ("{a_lowest}", "{a___class__}", "Scene 2, reveal: .* is none of"),
        ("title =", "formula = '$$ ![i](//x) $$'\ntitle =", "Scene 2, formula"),
        ("title =", "runs = [{}, {}, {}, {}, {}]\ntitle =", "Scene 2, runs: give a list of 1 to 4"),
        ("title =", "runs = [{link = 'rows=1e9'}]\ntitle =", "Scene 2, runs: link: rows"),
        ("Our own table", "x" * 400, "Scene 2, title: it may have 300"),
        ("[[scene]]", "[[scene]", "line 3"),
        ("title =", "x = " + "[" * 5000 + "\ntitle =", "not a lesson"),
        ("version = 1", "version = 1\n" + "[[scene]]\n" * 50, "1 to 40 scenes"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named_by_scene_and_field(old, new, said):
    with pytest.raises(DataError, match=said):
        read_lesson(STORED.replace(old, new, 1).encode())


def test_a_scene_that_cannot_run_says_so_and_the_lesson_goes_on():
    app = open_app("lecturers")
    text = load(app, STORED.replace("data=houses", "features=nothing").encode())
    assert "Scene 1, link: The table has no column named “nothing”" in text
    app.button(key="next").click().run().button(key="next").click().run()
    assert "Our own table" in words(app)


@given(
    st.lists(
        st.text(st.characters(exclude_categories=["Cs"], exclude_characters="{\r"), min_size=1),
        min_size=3,
        max_size=3,
        unique=True,
    )
)
def test_what_is_saved_or_packed_reads_back_the_same(texts):
    scene = scene_of(
        {"question": texts[0], "choices": texts[1:], "answer": texts[2], "table": texts[0]}
    )
    assert unpacked(packed([scene, built_in()[2]])) == (scene, built_in()[2])


def test_the_built_in_lessons_survive_saving():
    assert read_lesson(lesson_text(built_in()).encode()) == built_in()


def test_a_scene_on_an_upload_is_the_same_run():
    frame = random_frame(1, n=25).assign(town=[1, 2, 3, 4, 5] * 5, secret="not for the class")
    frame.loc[3, "x2"] = None
    app = open_app(
        data="upload",
        test_share=0.2,
        categories="town",
        target="y",
        features=["x1", "x2^2", "town"],
    )
    upload(app, "t.csv", frame.to_csv(index=False, sep=";", decimal=",").encode())
    lab = Lab(settings_of(app), app.session_state["visit"])
    scene = scene_of(ASKED | picture_fields("descend", lab))
    assert "secret" not in lesson_text([scene])
    np.testing.assert_allclose(scene.play()[0].costs, lab.run.costs, rtol=1e-12)


def test_every_picture_can_be_asked_about_and_waits_for_the_reveal():
    asked = 0
    for page, link in every_view():
        if views()[page][link.get("tab", "")].picture:
            query = "&".join(f"{name}={value}" for name, value in link.items())
            ready = prepare(scene_of(ASKED | {"page": page, "link": query}))
            assert len(ready.before["holds"]) == 1
            assert ready.reveal
            asked += 1
    assert asked > 18


def test_an_edited_file_replaces_the_lesson_and_the_old_one_can_be_brought_back():
    app = open_app("lecturers")
    load(app, STORED.encode())
    shorter = STORED.partition('[[scene]]\ntitle = "Our')[0].replace("What does", "So what does")
    assert "Question 1 of 1" in load(app, shorter.encode())
    assert "Question 1 of 2" in words(app.button(key="bring_back").click().run())


def test_a_scene_is_edited_in_place():
    app = open_app("lecturers")
    load(app, STORED.encode())
    app.button(key="edit_1").click().run()
    next(box for box in app.text_input if box.label == "Title").set_value("Mended")
    app.button(key="keep_scene").click().run()
    first, second = read_lesson(STORED.encode())
    assert app.session_state["own scenes"] == [first, replace(second, title="Mended")]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("2 3\n", "2 3\n4 6O\n5 1\n6 2\n", "Scene 2, table: 1 row would be left out.*6O"),
        ("x y\n1 1\n2 3\n3 2", "just words", "Scene 2, table: "),
        ("data=houses", "target=prize", "Scene 1, target: .*“prize”"),
        ("data=houses", "features=sise", "Scene 1, features: .*“sise”"),
        ("data=houses", "start=1,2", "Scene 1, start: The start needs 3"),
        ("view=cliff", "race=laddr", "Scene 2, race: .*“laddr”. Choose from"),
        ("view=cliff", "view=predict", "Scene 2, view: learning_rate has no view"),
    ],
)
def test_a_mistake_in_a_scenes_data_is_shown_beside_the_uploader_on_loading(old, new, said):
    app = open_app("lecturers")
    load(app, STORED.replace(old, new).encode())
    assert re.search(said, words(app))


def test_the_built_in_lessons_have_no_such_mistake():
    assert faults_of(built_in()) == []


def test_sharing_her_lesson_gives_her_question_unanswered():
    app = open_app("lecturers")
    load(app, STORED.encode())
    app.button(key="next").click().run().button(key="share").click().run()
    text = words(open_app("lessons", **parse_qs(urlsplit(app.code[0].value).query)))
    assert "What does α = 1.5 do?" in text
    assert "Diverged" not in text
    assert not shows(open_app("lessons", lesson="mine", reveal=1))


def test_the_next_question_does_not_inherit_the_last_reveal():
    app = open_app().button(key="share").click().run()
    app.text_input(key="ask_reveal").set_value("As you see, it converges.")
    app.button(key="share").click().run()
    assert app.text_input(key="ask_reveal").value
    app.selectbox(key="scaling").set_value("none").run().button(key="share").click().run()
    assert app.text_input(key="ask_reveal").value == ""


@pytest.mark.parametrize(
    ("page", "link", "panels", "runs"),
    [
        ("scaling", "data=houses", 5, 4),
        ("scaling", "view=limits", 5, 4),
        ("methods", "", 2, 5),
        ("methods", "race=passes&racers=batch&racers=momentum&racers=adam", 2, 3),
        ("learning_rate", "race=ladder", 2, 7),
        ("learning_rate", "alphas=0.1", 2, 4),
        ("overfitting", "data=curve", 2, 0),
    ],
)
def test_a_lesson_of_version_1_keeps_its_picture(page, link, panels, runs):
    written = 'version = 1\n[[scene]]\nquestion = "?"\nchoices = ["a", "b"]\nanswer = "a"\n'
    (scene,) = read_lesson(f'{written}page = "{page}"\nlink = "{link}"'.encode())
    show = prepare(scene).after
    assert (len(show["panels"]), len((show["motions"] or {}).get("runs", []))) == (panels, runs)
    assert page != "overfitting" or show["readout"][0][0] == "iteration"
    assert read_lesson(lesson_text([scene]).encode()) == (scene,)


@pytest.mark.parametrize(
    ("page", "link", "then", "now"),
    [
        ("descend", "data=diabetes", "Path", "Parabolas"),
        ("descend", "data=diabetes&axes=1,2", "Path", "Path"),
        ("descend", "data=houses", "Path", "Path"),
        ("descend", "data=curve&features=x&features=x^2&features=x^3", "Fit", "Parabolas"),
        ("learning_rate", "data=penguins", "Paths", "One coefficient"),
        ("scaling", "data=houses&axes=1,2", "rings", "parabolas"),
    ],
)
def test_a_lesson_of_version_2_still_leads_with_its_map(page, link, then, now):
    written = '[[scene]]\nquestion = "?"\nchoices = ["a", "b"]\nanswer = "a"\n'
    for version, expected in ((2, then), (3, now)):
        text = f'version = {version}\n{written}page = "{page}"\nlink = "{link}"'
        (scene,) = read_lesson(text.encode())
        view = prepare(scene).after["panels"][page == "learning_rate"]["views"][0]
        kind = "parabolas" if view["parabolas"] else "rings"
        assert (kind if page == "scaling" else view["name"]) == expected
        assert read_lesson(lesson_text([scene]).encode()) == (scene,)


def written(fields, version=3):
    asked = "question = '?'\nchoices = ['a', 'b']\nanswer = 'a'"
    return f"version = {version}\n[[scene]]\n{asked}\n[[scene]]\n{asked}\n{fields}".encode()


@pytest.mark.parametrize(
    "formula",
    [
        r"\beta \theta \frac{1}{2} \nabla \rho",
        r"\alpha \times \nu \to \tau \ne \text{x} \right. \top",
        r"\underline{x} \epsilon \, \{ \sum_i x \}",
        r"\begin{aligned} a &= 1 \\ b &= \beta \end{aligned}",
    ],
)
@pytest.mark.parametrize("quotes", ['"', '"""', "'"])
def test_a_formula_is_read_as_it_was_typed_between_any_quotes(formula, quotes):
    scenes = read_lesson(written(f"formula = {quotes}{formula}{quotes}", version=2))
    assert scenes[1].formula == formula
    assert read_lesson(lesson_text(scenes).encode()) == scenes


def test_escapes_that_were_meant_keep_their_meaning():
    fields = r'''formula = "\\alpha \\beta" # "\alpha
text = """One\ne is the \"error\", \u03b2.\nu too \
   and on"""
table = "x\tt\ty\n1\t2\t3\n2\t1\t5\n4\t4\t4"'''
    scene = (scenes := read_lesson(written(fields)))[1]
    assert (scene.formula, scene.text) == (
        r"\alpha \beta",
        'One\ne is the "error", β.\nu too and on',
    )
    assert scene.table.startswith("x\tt\ty\n1")
    assert faults_of(scenes) == []


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ("ask = 'line'", "ask: A line needs .* but this has 2 features"),
        ("ask = 'line'\nlink = 'data=single&ridge=1&intercept=0'", "ask: .*no intercept and ridge"),
        ("ask = 'alpha'\nlink = 'method=momentum'", "ask: .* has the method momentum"),
        ("ask = 'alpha'\nruns = [{link = 'method=adam'}]", "ask: .* has the method adam"),
        ("ask = 'alpha'\nlink = 'decay=10'", "ask: .* has decay"),
        ("picture = ['curves']", "picture: The chart “curves” needs"),
        ("picture = ['fit', 'curves']\nlink = 'data=round&rows=5000'", "picture: The chart"),
        ("reveal = 'It costs {a_test}.'", "reveal: that run has no {a_test}"),
        ("title = 'Down to {a_cost}'", "title: {a_cost} will show as it is typed"),
        (r'text = "Move \beta down"', r"text: \\beta will show as it is typed"),
        (r'title = "\theta"', r"title: \\theta will"),
        (r'reveal = "Half is \frac12"', r"reveal: \\frac will"),
        (r'why = ["", "See \nabla J"]', r"why: \\nabla will"),
        (r'runs = [{name = "\rho = 1"}]', r"runs: \\rho will"),
        (r'text = "A large \alpha"', r"text: \\alpha will"),
        (r'text = "The rate \nu"', r"text: \\nu will"),
        (r'table = "\beta y\n1 2\n2 5\n3 4"', "table: a backslash"),
        (r"formula = '\frac{1}{2'", "formula: each { needs its }"),
        (r"formula = '\alpah'", r"formula: is “\\alpah” misspelt"),
        (r'formula = "\thetta"', r"formula: is “\\thetta” misspelt"),
        ("formula = '5% of x'", "formula: % hides"),
    ],
)
def test_what_would_fail_on_the_wall_is_named_and_the_lesson_still_opens(fields, said):
    first, *_ = faults_of(read_lesson(written(fields)))
    assert re.match(f"Scene 2, {said}", first)


def test_a_fault_that_only_the_short_rehearsal_has_is_not_named():
    assert faults_of(read_lesson(written("link = 'data=single&rows=900&left_out=800'"))) == []


def edit(app, place, boxes):
    app.button(key=f"edit_{place}").click().run()
    for label, typed in boxes.items():
        next(b for b in [*app.text_input, *app.text_area] if label in b.label).set_value(typed)
    app.button(key="keep_scene").click().run()
    assert not app.exception
    return app.session_state["own scenes"][place]


def test_an_edit_that_would_fail_on_the_wall_is_named_at_once():
    app = open_app("lecturers")
    assert "Scene 2" not in load(app, written("ask = 'alpha'"))
    edit(app, 1, {"settings": "method=momentum"})
    assert "Scene 2, ask: Picking an α needs" in words(app)
    edit(app, 1, {"settings": ""})
    assert "Scene 2" not in words(app)


@pytest.mark.parametrize(
    ("lines", "whys", "answer"),
    [
        ("α = 0.01|It converges|It climbs|Who knows", "1||3|4", "It converges"),
        ("α = 0.02|It converges|It climbs|Who knows", "1||3|4", "It converges"),
        ("α = 0.01|Yes|No|Who knows", "1||3|4", "Yes"),
        ("Who knows|It climbs|α = 0.01|It converges", "4|3|1|", "It converges"),
        ("New|α = 0.01|It converges|Up it goes|Who knows", "|1||3|4", "It converges"),
        ("It converges|Who knows", "|4", "It converges"),
        ("It converges|It climbs|Who knows|α = 0.09", "|3|4|", "It converges"),
        ("Who knows?|It converges fast|α = 0.01", "4||1", "It converges fast"),
        ("α = 0.01|It converges|It climbs for good and ever", "1||3", "It converges"),
    ],
)
def test_each_why_follows_its_choice(lines, whys, answer):
    choices = ["α = 0.01", "It converges", "It climbs", "Who knows"]
    scene = scene_of(ASKED | {"choices": choices, "answer": choices[1], "why": ["1", "", "3", "4"]})
    app = open_app("lecturers")
    load(app, lesson_text([scene]).encode())
    edited = edit(app, 0, {"Choices": lines.replace("|", "\n")})
    assert (edited.why, edited.answer) == (tuple(whys.split("|")), answer)


def test_a_why_is_written_in_the_form_and_only_that_copy_of_the_scene_changes():
    app = open_app("lecturers")
    load(app, written(""))
    assert edit(app, 1, {"Why “b”": "It rhymes.", "Choices": "b\na"}).why == ("It rhymes.", "")
    assert app.session_state["own scenes"][0] == scene_of(ASKED)


def test_a_removed_scene_can_be_brought_back():
    app = open_app("lecturers")
    load(app, STORED.encode())
    before = list(app.session_state["own scenes"])
    app.button(key="remove_0").click().run()
    assert app.session_state["own scenes"] == before[1:]
    if before[1:]:
        app.button(key="remove_0").click().run()
    app.button(key="bring_back").click().run()
    assert app.session_state["own scenes"] == before
