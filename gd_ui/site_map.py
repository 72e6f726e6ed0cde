"""The pages, and the views that each offers. Keys are names in links, so they never change."""

HOME = "descend"
# Each key is also the page's file name.
PAGES = {
    "descend": "Descend",
    "lessons": "Lessons",
    "data": "Data",
    "learning_rate": "Learning rate",
    "scaling": "Scaling",
    "methods": "Methods",
    "step_by_step": "Step by step",
    "model": "Model",
}

VIEWS = {
    "data": {
        "ranges": "Ranges",
        "target": "Against the target",
        "correlations": "Correlations",
        "table": "Table",
    },
    "learning_rate": {
        "race": "Race",
        "drag": "Drag α",
        "cliff": "The cliff",
        "why": "Why",
        "stopping": "When to stop",
    },
    "scaling": {
        "bowls": "Four bowls",
        "formulas": "Before and after",
        "limits": "What it cannot cure",
    },
    "methods": {
        "methods": "Five methods",
        "normal": "The normal equation",
        "timing": "Which is quicker",
    },
    "step_by_step": {
        "iteration": "One iteration",
        "scale": "Scaling",
        "solve": "Normal equation",
        "derivation": "Derivation",
        "check": "Check my work",
    },
    "model": {
        "equation": "Equation",
        "assumptions": "Assumptions",
        "predict": "Predict",
        "downloads": "Downloads",
    },
}

# The variants of a view. The first is its default.
RACES = {
    "race": {"fates": "Four fates", "ladder": "0.001 to 1", "typed": "My own"},
    "bowls": {"best": "Each at its best α", "same": "All at my α"},
    "methods": {"iterations": "By iteration", "passes": "By passes over the data"},
    "normal": {"plain": "As it is", "singular": "With a copied column"},
}

SCENE_COUNT = 9  # a test holds this to the lessons
