"""Word acquisition by a state-transition model (Xu et al. 2016)."""
