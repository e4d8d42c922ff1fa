"""Long jobs: kept in the store, run in processes of their own, and spread over Dask."""
