"""The settings of `fds-paper`: the model of Emerson & Copestake's poster (2016).

The poster states no sizes or rates. These were chosen on `similarity-dev`. At the sizes of the
poster's program, 20 of 400 units and 10 swaps, a random start learns no similarity from simplewiki.
"""

from typing import Any

PAPER: dict[str, Any] = {
    "graphs": "svo",
    "negation": False,
    "subsample": 0,
    "passage": 48,
    "dimensions": 32,
    "cardinality": 8,
    "constraint": "global",
    "standardise": False,
    "link_centring": 0.75,
    "non_negative": True,
    "network": "tied",
    "initialisation": "random",
    "initial_scale": 1.0,
    "initial_bias": 14,
    "estimator": "four-term",
    "candidates": 48,
    "entity_steps": 48,
    "graphs_per_negative": 4,
    "optimiser": "adagrad",
    "link_optimiser": "adagrad",
    "learning_rate": 1.0,
    "link_learning_rate": 0.4,
    "decay": 1,
    "anchor": 0,
    "epochs": 5,
    "batch_size": "auto",
    "centre": False,
    "csls": 0,
    "truth": False,
}
