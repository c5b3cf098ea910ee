"""A photo's descriptors. They are slow to compute and depend on no search setting."""
