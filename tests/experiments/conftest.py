import lzma

import pytest

import funcsem
from eval.experiments import sample


@pytest.fixture(scope="session")
def articles():
    """The sample's parsed articles, as CoNLL-U."""
    text = lzma.decompress(sample.PARSED.read_bytes()).decode()
    return [f"# newdoc{article}" for article in text.split("# newdoc")[1:]]


@pytest.fixture(scope="session")
def animals(articles, tmp_path_factory):
    """A file of the first 24 articles, which reads and trains in a moment."""
    path = tmp_path_factory.mktemp("données [1]") / "animals.conllu"
    path.write_text("".join(articles[:24]), encoding="utf-8")
    return path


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


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing is most of a small run's time, and other tests look at the plots."""
    monkeypatch.setattr("eval.report.figures.all_figures", lambda *_: {})
    monkeypatch.setattr("eval.experiments.ablation_results.Ablation.plot", lambda _: None)
