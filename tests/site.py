"""The app's views, as it finds them itself."""

import gd_ui.views  # noqa: F401
from gd_ui.layout.site_map import views

VIEWS = {
    page: {name: view.title for name, view in offered.items()}
    for page, offered in views().items()
    if len(offered) > 1
}
