"""From a scene to the page where its run can be changed."""

from gd_core.phrases import short
from gd_ui.lessons.scene import Scene
from gd_ui.session import state, tables
from gd_ui.session.scope import METHOD, STOPPING
from gd_ui.session.settings import OF_THE_WALL, VIEW, differences, owned_by


def explore(scene: Scene) -> None:
    """The scene becomes another table, which keeps to itself whatever it needs to be different."""
    own = state.settings()
    page, settings = scene.to_explore(own)
    of_table = {
        n: v for n, v in differences(settings).items() if n not in owned_by(VIEW) | OF_THE_WALL
    }
    # The run that opens is the one that was shown, whatever method the visitor had chosen.
    of_table |= {
        name: getattr(settings, name) for name in (METHOD | STOPPING) & differences(own).keys()
    }
    of_view = owned_by(VIEW) - {"example", "with_table"}
    state.go_to(page, **{name: getattr(settings, name) for name in of_view})
    tables.keep(f"Lesson: {short(scene.name)}", of_table)
