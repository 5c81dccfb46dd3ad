"""Bag of Expressions, on arrays. Fitting may import scikit-learn; what is fitted runs on numpy alone."""
