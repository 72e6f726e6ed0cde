"""A file or folder for each page. A function marked with `view` or `picture` is a view."""

from importlib import import_module
from pkgutil import walk_packages

for _module in walk_packages(__path__, f"{__name__}."):  # importing one registers its views
    import_module(_module.name)
