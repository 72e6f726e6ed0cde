"""The least that a Streamlit page with a slider can cost."""

import streamlit as st

st.write(st.select_slider("α", range(60)))
