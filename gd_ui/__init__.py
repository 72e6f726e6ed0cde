"""The lab as a Streamlit app."""
