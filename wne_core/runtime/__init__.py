"""How work runs: compiled kernels, threads and clusters, the memory budget and progress. It knows nothing of words."""
