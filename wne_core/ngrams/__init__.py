"""Sets of character n-grams: the trie, exact counts, expected word frequencies and the lattice."""
