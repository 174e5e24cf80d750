"""The one parallel, resumable runner: in this process, in local ones, or on Dask."""
