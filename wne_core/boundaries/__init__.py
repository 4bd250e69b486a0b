"""The probability of a word boundary: the predictor of Kim et al. (2018, section 4.2), and the default model."""
