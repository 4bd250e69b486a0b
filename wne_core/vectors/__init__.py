"""Word vectors by skip-gram over the lattice (Kim et al. 2018, section 3), and what the default adds."""
