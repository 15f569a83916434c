"""Property inference: predicting a word's features from the norms of other concepts."""

from eval.properties.benchmark import McRae, NormsBenchmark, norms_benchmark
from eval.properties.methods import METHODS, find_method
from eval.properties.norms import is_norms

__all__ = ["METHODS", "McRae", "NormsBenchmark", "find_method", "is_norms", "norms_benchmark"]
