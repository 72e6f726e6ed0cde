import re
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_ui.layout.site_map import PAGES, TOP_BAR, views
from gd_ui.links.format import LINK_NAMES, from_link, to_link
from gd_ui.links.released import LEADS
from gd_ui.session.settings import Settings
from gd_ui.shell.sharing import link_to
from tests.apps import open_app, settings_of, shows, upload, words
from tests.driving import ROOT
from tests.site import VIEWS
from tests.tables import H, random_frame

# Links that people may have stored. Add to this list; never change an entry.
RELEASED_LINKS = [
    (
        "descend",
        "data=houses&seed=0&scaling=standard&alpha=0.1",
        "263 iterations .* minimum, 487.7",
    ),
    ("descend", "alpha=0.3&scaling=none", "Diverged α = 0.3 is past this data's limit of 4.19e-7"),
    (
        "step_by_step",
        "data=typed&table=x1+x2+y%0A1+2+6%0A2+1+5%0A3+3+10&scaling=none&alpha=0.01"
        "&iteration=2&stage=7&decimals=6&symbol=theta",
        "θ₂ J .* 2 0.1331 0.291322 0.297978 17.713475",
    ),
    (
        "model",
        "data=penguins&target=body_mass_g&features=bill_length_mm&features=bill_depth_mm"
        "&features=flipper_length_mm&features=species&scaling=minmax&alpha=0.5",
        "species=Gentoo [\\d.]+ 934.89 934.89",
    ),
    (
        "model",
        "data=valley&seed=9&rows=50&columns=3&noise=0.5&ratio=10&offset=1&correlation=0.3"
        "&outliers=0.02&variance=0.2&curvature=0.1&test_share=0.2&ddof=1&intercept=0&cost=mse"
        "&method=minibatch&batch_size=8&start=random&stop=iterations&max_iter=77&alpha=0.02",
        "Too slow after 77 .* y = 0.44316 × x1 − 0.11328 × x2 \\+ 1.2517 × x3",
    ),
    (
        "descend",
        "data=auto-mpg&method=momentum&momentum=0.5&start=1,2,3,4&stop=cost&tol=0.5&alpha=0.01"
        "&axes=1,2&present=1",
        "Stopped early, at iteration 77 .* still 12.5 above",
    ),
    (
        "learning_rate",
        "data=round&view=race&race=typed&alphas=0.5,1,3",
        "α = 1 .* converges in 1 it",
    ),
    ("data", "data=houses&view=ranges", "“size” spans [\\d,]+ times the range of “bedrooms”"),
    ("learning_rate", "alpha=0.3&view=drag", "Converged in \\d+ iterations"),
    ("learning_rate", "alpha=0.1&view=cliff", "descent at α = 0.1 needs 263"),
    ("methods", "alpha=0.1&view=timing", "descent at α = 0.1 needs 263"),
    ("lessons", "scene=4&reveal=1", "Past a cliff at 1.31.* never arrives"),
    (
        "data",
        "data=typed&table=t%0Aa;b%0A1,5;2%0A-9;3%0A2,5;5&separator=;&decimal=,&header_row=2&missing=-9",
        "2 rows used, 1 dropped",
    ),
]


@pytest.mark.parametrize(("page", "query", "expected"), RELEASED_LINKS)
def test_released_links_show_what_they_did(page, query, expected):
    text = words(open_app(page, **parse_qs(query)))
    assert "ignored" not in text
    assert re.search(expected, text), text


@given(
    st.builds(
        Settings,
        data=st.just("typed"),
        table=st.text(min_size=1, max_size=200),
        alpha=st.floats(1e-200, 1e150),
        features=st.none() | st.lists(st.text(min_size=1), unique=True, max_size=4).map(tuple),
        start=st.just("random")
        | st.lists(st.floats(-1e70, 1e70), min_size=1, max_size=5).map(tuple),
        seed=st.integers(0, 2**32 - 1),
        left_out=st.lists(st.integers(1, 10**8), max_size=50).map(tuple),
        intercept=st.booleans(),
        max_iter=st.none() | st.integers(0, 10**6),
        separator=st.sampled_from([None, " ", "\t", ";"]),
    )
)
def test_settings_survive_the_trip_through_a_link(settings):
    query = urlsplit(link_to("https://example.org/", "data", settings)).query
    assert from_link(parse_qs(query, keep_blank_values=True)) == (settings, [])


@pytest.mark.parametrize("here", ["/lab", "/lab/", "/lab/scaling", "/lab/descend/"])
def test_a_shared_link_keeps_the_base_path(here):
    assert link_to(f"https://h.org{here}", "model", Settings()).startswith(
        "https://h.org/lab/model?"
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("alpha", "nan"),
        ("alpha", "-1"),
        ("max_iter", "1e12"),
        ("rows", "999999999"),
        ("seed", "9" * 5000),
        ("scaling", "Standard"),
        ("table", "1 2\n" * 9999),
        ("start", "1,2"),
        ("target", "nothing"),
        ("features", "nothing"),
        ("alphas", "1," * 50),
        ("scene", "99"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_value_is_named_and_the_rest_still_works(name, value):
    app = open_app(**{name: value, "symbol": "theta"})
    assert re.search(rf"\b{name}\b.*(ignored|back at zeros)", words(app))
    assert "Converged" in words(app)
    assert settings_of(app).symbol == "theta"


def test_an_upload_does_not_travel_and_both_ends_are_told():
    content = H.to_csv(index=False).encode()
    sender = open_app()
    upload(sender, "h.csv", content)
    sender.multiselect(key="features").set_value(["beds"]).run()
    sender.text_input(key="alpha").set_value("0.7").run()
    sender.button(key="share").click().run()
    assert "does not travel" in words(sender)
    link = parse_qs(urlsplit(sender.code[0].value).query)

    receiver = open_app(**link)
    assert "made with the file “h.csv”" in words(receiver)
    assert not shows(receiver)
    upload(receiver, "renamed.csv", content)
    assert shows(receiver)[0]["id"] == shows(sender)[0]["id"]

    other = open_app(**link)
    upload(other, "h.csv", random_frame(0).to_csv(index=False).encode())
    assert "not the very file" in words(other)


def test_the_work_of_a_link_is_bounded_and_says_so():
    app = open_app(rows=20_000, columns=60, method="minibatch", batch_size=10_000, max_iter=10**6)
    assert "Cut short" in words(app)


def test_every_parameter_and_value_is_documented():
    manual = (ROOT / "docs" / "links.md").read_text(encoding="utf-8")
    folds = [view.folds for page in views().values() for view in page.values()]
    values = [name for group in (*VIEWS.values(), *folds, PAGES) for name in group if name]
    for name in (*LINK_NAMES, *values):
        assert f"`{name}`" in manual
    assert to_link(Settings()).keys() == {"data", "seed", "scaling"}


@pytest.mark.parametrize(
    ("table", "said", "has_link"),
    [
        ("x y\n" + "1 2\n2 5\n" * 60, "too long for a QR code", True),
        ("価" * 950 + " y\n1 2\n2 5", "many servers refuse more than 8,000", False),
    ],
    ids=["dense", "long"],
)
def test_share_says_when_a_code_or_a_link_would_not_work(table, said, has_link):
    app = open_app(data="typed", table=table).button(key="share").click().run()
    assert said in words(app)
    assert not any('gd-qr"' in node.proto.body for node in app.get("html"))
    assert bool(app.code) == has_link


def test_the_site_stays_small():
    assert len(TOP_BAR) <= 6
    assert sum(map(len, views().values())) <= 26


RELEASED_VIEWS = [
    (page, *key.partition("/")[::2]) for page, leads in LEADS.items() for key in leads
]


@pytest.mark.parametrize(("page", "view", "race"), RELEASED_VIEWS)
def test_every_released_view_opens_without_a_notice(page, view, race):
    app = open_app(page, data="penguins", view=view, **{"race": race} if race else {})
    assert app.session_state["workspace"].page in PAGES
    assert "ignored" not in words(app)


@pytest.mark.parametrize(
    ("link", "page", "shown"),
    [
        ("homework?", "homework", {"tab": "practice"}),
        ("homework?data=typed&alpha=0.01", "homework", {"tab": "check", "alpha": 0.01}),
        ("homework?view=class", "lecturers", {"tab": "class"}),
        ("step_by_step?view=practice&race=class", "lecturers", {"tab": "class"}),
        ("descend?view=methods&race=passes", "descend", {"tab": None}),
        ("learning_rate?", "descend", {"tab": "learning-rate"}),
        ("learning_rate?alphas=1,2&race=fates", "descend", {"alphas": None}),
        ("scaling?race=same&alpha=0.3", "descend", {"same_alpha": True, "alpha": 0.3}),
        ("methods?data=houses&seed=0&scaling=standard", "descend", {"data": "valley", "ratio": 15}),
        ("methods?race=iterations", "descend", {"tab": "methods", "data": "houses"}),
        ("methods?method=adam", "descend", {"tab": "methods", "data": "houses"}),
        ("methods?view=normal", "step_by_step", {"tab": "normal-equation", "data": "houses"}),
        ("step_by_step?view=solve", "step_by_step", {"tab": "normal-equation", "data": "typed"}),
        ("overfitting?race=split", "model", {"tab": "early-stopping", "data": "curve"}),
    ],
)
def test_a_released_link_opens_the_view_that_took_its_own_over(link, page, shown):
    was, _, query = link.partition("?")
    app = open_app(was, **parse_qs(query))
    assert app.session_state["workspace"].page == page
    assert {name: getattr(settings_of(app), name) for name in shown} == shown


def test_changing_the_momentum_leaves_the_example_of_methods_in_place():
    app = open_app(tab="methods")
    app.text_input(key="momentum").set_value("0.5").run()
    assert (settings_of(app).data, settings_of(app).options) == ("valley", (("momentum", 0.5),))


def test_the_number_of_synthetic_features_is_set_beside_the_datas_name():
    app = open_app()
    app.sidebar.number_input(key="columns").set_value(6).run()
    assert len(app.multiselect(key="features").value) == 6
    assert "columns" not in [box.key for box in open_app(data="penguins").sidebar.number_input]
