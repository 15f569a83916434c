"""Estimators of the gradient. `base` has their interface."""
