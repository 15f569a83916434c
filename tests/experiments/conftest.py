import pytest

import funcsem
from eval.experiments import sample


@pytest.fixture(scope="session")
def sample_corpus(tmp_path_factory):
    return funcsem.read(sample.PARSED, tmp_path_factory.mktemp("sample") / "corpus", workers=1)


@pytest.fixture
def experiment(animals):
    return {
        "corpus": animals,
        "models": ["ppmi-svd"],
        "benchmarks": ["sample-pairs"],
        "settings": {"ppmi-svd.dimensions": 8, "ppmi-svd.min_count": 2},
    }
