import os

import jax
import pytest

import funcsem
from eval.experiments import sample
from training import train

# A GPU multiplies at reduced precision by default, and these tests compare with exact values.
# Training in another process inherits the variable.
os.environ["JAX_DEFAULT_MATMUL_PRECISION"] = "highest"
jax.config.update("jax_default_matmul_precision", "highest")


@pytest.fixture(scope="package")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fds") / "corpus"
    return funcsem.read(sample.PARSED, folder, {"shard_size": 500}, workers=1)


@pytest.fixture(scope="package")
def small():
    """Settings that compile and train in a moment."""
    sizes = {"dimensions": 64, "labels": 4, "epochs": 10, "batch_size": 512, "candidates": 64}
    return sizes | {"deterministic": True}  # so that a seed decides the model on a GPU too


@pytest.fixture(scope="package")
def model(corpus, small):
    return train("fds", corpus, corpus.path.parent / "model", small)
