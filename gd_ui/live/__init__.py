"""A live class. Phones talk to a room in memory, and hold no Streamlit session."""
