"""Clustering on Dask. The stages are the library's; this package only spreads and merges them."""
