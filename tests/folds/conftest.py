from importlib.resources import files
from itertools import count

import pytest

import funcsem
from training import train

SAMPLE = files("eval.experiments.sample")


def conllu(sentence):
    """One sentence from tokens written as form/lemma/tag/head/relation."""
    tokens = [token.split("/") for token in sentence.split()]
    rows = [
        f"{number}\t{form}\t{lemma}\t_\t{tag}\t_\t{head}\t{relation}\t_\t_"
        for number, (form, lemma, tag, head, relation) in enumerate(tokens, 1)
    ]
    return "\n".join([f"# text = {' '.join(token[0] for token in tokens)}", *rows, "", ""])


@pytest.fixture
def corpus_of(tmp_path):
    """A corpus of documents, each a list of formulae or of parsed sentences."""
    numbers = count()

    def read(*documents, title=""):
        folder = tmp_path / f"input {next(numbers)}"
        folder.mkdir()
        for number, lines in enumerate(documents):
            if "/" in lines[0]:
                heading = f"# newdoc id = {number}\n# title = {title}\n"
                (folder / f"{number}.conllu").write_text(heading + "".join(map(conllu, lines)))
            else:
                (folder / f"{number}.fol").write_text("\n".join(lines) + "\n")
        return funcsem.read(folder, tmp_path / f"corpus {next(numbers)}", workers=1)

    return read


@pytest.fixture
def model_of(corpus_of, tmp_path):
    numbers = count()

    def fit(*documents, preset="folds-paper", title="", **settings):
        corpus = corpus_of(*documents, title=title)
        return train(preset, corpus, tmp_path / f"model {next(numbers)}", settings, workers=1)

    return fit


@pytest.fixture(scope="session")
def counts():
    """A word's unweighted counts, by context as `explain` writes it."""

    def of(model, word):
        table = model.complex_vector(word).select("context", "positive", "negative")
        return {name: complex(round(a, 4), round(b, 4)) for name, a, b in table.iter_rows()}

    return of


@pytest.fixture(scope="session")
def sample_text():
    return str(SAMPLE / "encyclopedia.conllu.xz")


@pytest.fixture(scope="session")
def sample_corpus(tmp_path_factory, sample_text):
    out = tmp_path_factory.mktemp("folds") / "corpus"
    return funcsem.read(sample_text, out, workers=1)


@pytest.fixture(scope="session")
def sample_model(sample_corpus):
    return train("folds", sample_corpus, sample_corpus.path.parent / "modèle [1]", workers=1)


@pytest.fixture(scope="session")
def sample_norms():
    return str(SAMPLE / "sample-norms.tsv")
