"""Streamlit state, widgets and routes that the pages share."""
