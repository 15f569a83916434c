"""Each stored file is cut short, changed or lost. No wrong answer may follow."""

import shutil
from contextlib import contextmanager

import numpy as np
import pytest

import funcsem
from eval import run
from funcsem.errors import FuncsemError
from funcsem.graphs.corpus import TABLES
from funcsem.model import HasLinkEvidence
from funcsem.storage import CACHE, Stored
from funcsem.truth import ask, can_answer


def flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


DAMAGES = {
    "emptied": lambda path: path.write_bytes(b""),
    "halved": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "flipped": lambda path: path.write_bytes(flipped(path.read_bytes())),
    "lost": lambda path: path.unlink(),
}


@contextmanager
def damaged(path, damage):
    content = path.read_bytes()
    DAMAGES[damage](path)
    yield
    path.write_bytes(content)


def files(folder):
    paths = (
        path for path in sorted(folder.rglob("*")) if CACHE not in path.relative_to(folder).parts
    )
    return [path for path in paths if path.is_file() and path.stat().st_size]


def model_answers(path):
    model = funcsem.load(path)
    answers = [model.most_similar("cow")]
    if isinstance(model, HasLinkEvidence):
        links = [("ARG1-of", model.vocabulary.find("eat_v"))]
        answers.append(model.link_evidence(np.arange(8), links).tolist())
    if can_answer(model):
        answers.append(ask(model, "all x.(cow(x) -> animal(x))")[0].probability)
    return answers


def corpus_answers(path):
    shards = funcsem.Corpus(path).shards
    return [shard.table(table).rows() for shard in shards for table in TABLES]


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("stored", ["corpus", "folds", "fds", "ppmi-svd"])
def test_a_damaged_file_is_named_or_was_not_needed(stored, damage, corpus, trained, tmp_path):
    source = corpus.path if stored == "corpus" else trained(stored).stored.path
    answers = corpus_answers if stored == "corpus" else model_answers
    folder, named = shutil.copytree(source, tmp_path / "copy"), set()
    expected = answers(folder)
    for path in files(folder):
        with damaged(path, damage):
            try:
                assert answers(folder) == expected
            except FuncsemError as error:
                assert path.name in str(error)
                named.add(path)
            with pytest.raises(FuncsemError, match=path.name):  # whether it was needed or not
                Stored.open(folder, "corpus" if stored == "corpus" else "model").verify()
    assert len(named) > len(files(folder)) / 2


@pytest.mark.usefixtures("no_plots")
def test_a_run_mends_a_damaged_file_or_says_what_to_do(animals, small, tmp_path):
    settings = {f"ppmi-svd.{name}": value for name, value in small("ppmi-svd").items()}

    def rows(out):
        return run(animals, out, settings, models="ppmi-svd", on="sample-pairs", workers=1).rows

    whole, refused = tmp_path / "whole", set()
    expected = rows(whole)
    for number, path in enumerate(files(whole)):
        out = shutil.copytree(whole, tmp_path / str(number))
        DAMAGES["halved"](out / path.relative_to(whole))
        try:
            assert rows(out) == expected
            funcsem.load(out / "models/ppmi-svd").stored.verify()
            funcsem.Corpus(out / "corpus").stored.verify()
        except FuncsemError as error:
            assert "another output folder" in str(error)
            refused.add(path.suffix)
    # What a person may have edited is left for them to move. Arrays and tables are made again.
    assert refused == {".json", ".html", ".csv", ".md", ".tex"}
