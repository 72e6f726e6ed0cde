"""Pictures and words for gradient descent. It knows no Streamlit."""

from gd_view.notebook import Animation, play

__all__ = ["Animation", "play"]
