"""Store a corpus, a model of each kind and a checkpoint in today's formats, with their answers.

    python tests/release/make_fixtures.py

It writes `formats/N`, where N is `funcsem.storage.FORMAT`. Once a version with that format is
released, its folder must not change: raise FORMAT instead, and keep the old folder.
"""

import json
import lzma
import shutil
import tempfile
from pathlib import Path

import numpy as np

import funcsem
from eval import evaluate
from eval.experiments import sample
from folds.explain import Explainer
from funcsem.storage import CACHE, FORMAT, Draft
from funcsem.truth import ask, can_answer
from training import Job, train
from training.preset import find_preset

FORMATS = Path(__file__).with_name("formats")
WORDS = ["dog", "cat", "horse", "cow"]
STATEMENTS = ["most x.(dog(x) -> animal(x))", "exists x.(cow(x) & -cat(x))"]
SETTINGS = {
    "folds": {"dimensions": 8},
    "fds": {"dimensions": 16, "cardinality": 8, "labels": 4, "min_count": 2, "epochs": 4},
    "hearst": {},
    "ppmi-svd": {"dimensions": 8, "min_count": 2},
}


def corpus_answers(folder):
    corpus = funcsem.Corpus(folder / "corpus")
    sentence = next(corpus.documents()).sentences[0]
    graph, facts = sentence.graph, corpus.shards[0].table("facts", "node", "truth")
    return {
        "sentences": len(corpus),
        "titles": [document.title for document in corpus.documents()],
        "text": sentence.text,
        "lemmas": list(sentence.lemmas),
        "links": [[graph.nodes[n].lemma for n in link[:2]] + [link.role] for link in graph.links],
        "facts": [facts.height, int(facts["node"].sum()), int((facts["truth"] < 0.5).sum())],
    }


def model_answers(model):
    words = model.vocabulary.find_all(WORDS)
    answers = {"similarity": model.similarity_matrix(words, words)}
    for ability in ("entailment", "antonymy"):
        if hasattr(model, ability):
            answers[ability] = getattr(model, ability)(words, words[::-1])
    if can_answer(model):
        answers["ask"] = [answer.probability for answer in ask(model, STATEMENTS)]
    if hasattr(model, "link_evidence"):
        links = [("ARG1-of", model.vocabulary.find("eat_v"))]
        answers["link_evidence"] = model.link_evidence(words, links)
    return {name: np.round(np.ravel(v).astype(float), 6).tolist() for name, v in answers.items()}


def explanation(folder):
    return str(Explainer(folder / "folds", folder / "corpus").similarity("dog", "cat", 1))


def fit_fds(folder, draft, **changes):
    """Train in `draft` as the stored FDS model was trained, and leave its checkpoint there."""
    preset = find_preset("fds")
    stored = funcsem.load(folder / "fds").stored.manifest["settings"]
    settings = preset.settings.changed(stored | changes)
    return preset.fit(funcsem.Corpus(folder / "corpus"), settings, Job(Draft(draft)))


def parameter_sums(model):
    """In the order of format 1's parameters, and then the rest."""
    rest = dict(model.parameters)
    first = [rest.pop("weights"), rest.pop("bias"), *rest.pop("links"), rest.pop("unit_bias")]
    return [
        float(np.sum(part, dtype=float)) for part in (*first, rest.pop("hidden"), *rest.values())
    ]


def checkpoint_weights(folder, scratch):
    """A run that resumes and learns nothing more ends with its checkpoint's arrays: their sums."""
    draft = shutil.copytree(folder / "checkpoint", scratch / "draft")
    frozen = {"learning_rate": 0, "link_learning_rate": 0, "coupling_limit": 0, "truth": False}
    return parameter_sums(fit_fds(folder, draft, **frozen))


def make(folder, scratch):
    articles = lzma.decompress(sample.PARSED.read_bytes()).decode().split("# newdoc")
    (scratch / "sample.conllu").write_text("# newdoc".join(articles[:5]), encoding="utf-8")
    corpus = funcsem.read(scratch / "sample.conllu", folder / "corpus", workers=1)
    models = {
        name: train(name, corpus, folder / name, s, workers=1) for name, s in SETTINGS.items()
    }
    (folder / "checkpoint").mkdir()
    fit_fds(folder, folder / "checkpoint", checkpoint_steps=2)
    results = evaluate(models["folds"], "sample-pairs")
    (folder / "results.json").write_text(results.to_json(), encoding="utf-8")
    texts, explained = corpus.shards[0].table("sentences")["text"], explanation(folder)
    expected = {name: model_answers(model) for name, model in models.items()} | {
        "corpus": corpus_answers(folder),
        "explanation": [text for text in texts if text in explained],
        "checkpoint": checkpoint_weights(folder, scratch),
        "score": results.value("folds", "sample-pairs"),
    }
    shutil.rmtree(folder / "corpus" / CACHE)
    (folder / "expected.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")


if __name__ == "__main__":
    # Manifests record where their corpus was, so it is made away from anyone's own folders.
    with tempfile.TemporaryDirectory() as made, tempfile.TemporaryDirectory() as scratch:
        make(Path(made), Path(scratch))
        shutil.rmtree(FORMATS / str(FORMAT), ignore_errors=True)
        shutil.copytree(made, FORMATS / str(FORMAT))
