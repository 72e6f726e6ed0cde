"""Pictures and words for gradient descent. It knows no Streamlit."""
