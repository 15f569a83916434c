"""The truth stage of training, which FDS and FoLDS share."""

from training.truth.fitting import fit_truth

__all__ = ["fit_truth"]
