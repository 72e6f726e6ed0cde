"""The Streamlit side of the lab: state, sidebar, wording, charts and the player."""
