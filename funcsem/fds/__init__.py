"""Functional Distributional Semantics: the model, its samplers and its queries."""
