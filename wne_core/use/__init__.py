"""Using trained files: segmenting, new words, neighbours and exports."""
