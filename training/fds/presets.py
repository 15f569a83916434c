"""The named configurations of FDS."""

from funcsem.graphs.corpus import Corpus
from funcsem.model import Model
from training.fds.settings import FdsSettings
from training.preset import Job, Preset


def _fit(corpus: Corpus, settings: FdsSettings, job: Job) -> Model:
    # Checking a preset's settings, or finding its model up to date, needs no JAX.
    from training.fds.loop import fit

    return fit(corpus, settings, job)


FDS = Preset(_fit, FdsSettings())

FDS_LARGE = FDS.changed({"dimensions": 1024, "cardinality": 128, "labels": 48, "epochs": 4})

FDS_PAPER = FDS.changed(
    {
        "graphs": "svo",
        "negation": False,
        "subsample": 0,
        "dimensions": 400,
        "cardinality": 20,
        "constraint": "global",
        "non_negative": True,
        "sharpness": 1,
        "initial_scale": 1.0,
        "estimator": "four-term",
        "initial_bias": 6,
        "initial_links": 0,
        "learning_rate": 0.02,
        "link_learning_rate": 0.02,
        "candidates": 24,
        "batch_size": 1536,
        "centre": False,
        "csls": 0,
    }
)
