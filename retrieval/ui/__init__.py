"""The Streamlit page. It presents what the engine computes, and nothing else imports Streamlit."""
