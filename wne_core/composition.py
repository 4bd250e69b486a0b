def composed(blocks, *a): return blocks[0]
