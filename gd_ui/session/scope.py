"""Which settings act on a view. The rest are hidden there, and reach it only as their defaults."""

from dataclasses import dataclass, replace

from gd_ui.session.settings import OF_THE_WALL, TABLE, VISITOR, Settings, defaults, owned_by

METHOD = frozenset({"method", "options", "shuffle", "decay"})
STOPPING = frozenset({"stop", "tol", "max_iter"})
RUN = METHOD | STOPPING | {"alpha", "start"}
MAP = frozenset({"axes"})
BOWL = frozenset({"scaling", "ddof", "cost", "ridge"})
DATA = owned_by(TABLE)
EVERYTHING = (DATA | owned_by(VISITOR)) - OF_THE_WALL


@dataclass(frozen=True)
class Scope:
    ignores: frozenset[str] = frozenset()
    always: frozenset[str] = frozenset()  # act even where their method or rule is not chosen

    def applied_to(self, settings: Settings) -> Settings:
        # On a typed question, "none" also says that its constant columns stay.
        kept = {"scaling"} if settings.keep_constants and "data" not in self.ignores else set()
        return replace(settings, **defaults(self.ignores - kept))


def ignoring(*groups: frozenset[str] | str, always: tuple[str, ...] = ()) -> Scope:
    names = (name for group in groups for name in ([group] if isinstance(group, str) else group))
    return Scope(frozenset(names), frozenset(always))


WHOLE = Scope()
