"""The page's entry point: `streamlit run app.py`."""

from retrieval.ui.site import show_site

show_site()
