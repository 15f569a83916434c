"""Property inference: predicting a word's features from the norms of other concepts."""

from eval.properties.benchmark import McRae, MixedNorms, NormsBenchmark, norms_benchmark
from eval.properties.methods import METHODS, find_method
from eval.properties.norms import is_norms
from eval.properties.query import Properties, Property, infer_properties

__all__ = [
    "METHODS",
    "McRae",
    "MixedNorms",
    "NormsBenchmark",
    "Properties",
    "Property",
    "find_method",
    "infer_properties",
    "is_norms",
    "norms_benchmark",
]
