"""The settings of `fds-paper`: the model of Emerson & Copestake's poster (2016)."""

from typing import Any

PAPER: dict[str, Any] = {
    "graphs": "svo",
    "negation": False,
    "subsample": 0,
    "passage": 48,
    "dimensions": 400,
    "cardinality": 20,
    "constraint": "global",
    "standardise": False,
    "link_centring": 0.75,
    "non_negative": True,
    "network": "tied",
    "initialisation": "random",
    "initial_scale": 1.0,
    "estimator": "four-term",
    "candidates": 24,
    "optimiser": "adagrad",
    "link_optimiser": "adagrad",
    "learning_rate": 0.02,
    "link_learning_rate": 0.02,
    "decay": 0,
    "anchor": 0,
    "epochs": 1,
    "batch_size": 1536,
    "centre": False,
    "csls": 0,
    "truth": False,
}
