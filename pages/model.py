"""What the run produced: an equation, its assumptions, predictions and downloads."""

from gd_ui import widgets
from gd_ui.lab import Lab
from gd_ui.model_views import fit
from gd_ui.model_views.downloads import downloads
from gd_ui.model_views.predict import predict
from gd_ui.shell import show_page

VIEWS = {
    "equation": fit.equation,
    "assumptions": fit.assumptions,
    "predict": predict,
    "downloads": downloads,
}


def model(lab: Lab) -> None:
    VIEWS[widgets.view_switch("model")](lab)


show_page(model)
