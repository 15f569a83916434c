"""From a corpus to a trained FDS model."""

from contextlib import closing
from typing import Any

import jax
import numpy as np

from funcsem.errors import FuncsemError
from funcsem.fds.model import FdsModel
from funcsem.fds.module import Fds, to_arrays
from funcsem.graphs.corpus import Corpus
from funcsem.linking.encoding import EncodedCorpus
from funcsem.settings.sizing import AUTO, fill_auto
from funcsem.space import Space
from funcsem.vocabulary import Vocabulary
from training.fds import devices
from training.fds.checkpoints import Checkpoints
from training.fds.couplings import fit_couplings
from training.fds.estimators.four_term import EVENT_UNIT, FourTerm
from training.fds.going_on import require_same_parts
from training.fds.initialisation import link_units
from training.fds.log import TrainingLog
from training.fds.loop import Run, Trained
from training.fds.settings import FdsSettings
from training.fds.sizes import MOST_WORDS, sizes, steadied
from training.preset import Job


def encode(
    corpus: Corpus, settings: FdsSettings, job: Job, start: FdsModel | None
) -> EncodedCorpus:
    """The corpus's graphs, with the words and labels of `start` first if there is one."""
    encoded = job.encode(
        corpus,
        min_count=settings.min_count,
        graphs=settings.graphs,
        multiwords=settings.multiwords,
        max_labels=settings.labels,
        vocabulary=start.vocabulary if start else None,
        labels=start.shape["labels"] if start else (),
    )
    if len(encoded.vocabulary) < 2:
        raise FuncsemError(f"{corpus.path} has only one frequent word. Use more text.")
    return encoded


def _sized(
    corpus: Corpus, given: FdsSettings, job: Job, start: FdsModel | None
) -> tuple[dict[str, Any], EncodedCorpus]:
    """A value for each setting that may be "auto", and the corpus in the resulting vocabulary."""
    chosen = sizes(given, len(corpus))
    settings = fill_auto(given, job.draft, **chosen)
    encoded = encode(corpus, settings, job, start)
    surplus = np.sort(encoded.vocabulary.counts)[:-MOST_WORDS]
    if given.min_count == AUTO and (least := int(surplus.max(initial=0)) + 1) > settings.min_count:
        chosen["min_count"] = least
        encoded = encode(corpus, fill_auto(given, job.draft, **chosen), job, start)
    return chosen, encoded


def _word_vectors(run: Run, module: Fds) -> np.ndarray:
    """(word, dimension): w_c, without the parts that only act as a bias."""
    estimator, width = run.plan.estimator, module.space.width
    verbs_apart = isinstance(estimator, FourTerm) and estimator.verbs_apart
    weights = np.array(module.semantics.slopes(jax.numpy.arange(len(run.counts))))
    weights[:, EVENT_UNIT] *= not verbs_apart
    weights[:, :width] = module.space.effective(jax.numpy.asarray(weights[:, :width]))
    weights[:, link_units(module) : width] *= run.settings.topic_weight
    if not verbs_apart:
        return weights
    # A unit means one thing in an event and another elsewhere, so no verb is like any noun.
    return np.hstack([weights * run.is_verb[:, None], weights * ~run.is_verb[:, None]])


def as_model(run: Run, module: Fds) -> FdsModel:
    """The `module` that `run` trained, with its RBM fitted and its similarities computed."""
    settings, words = run.settings, run.encoded.vocabulary
    module = jax.tree.map(lambda leaf: jax.numpy.asarray(np.asarray(leaf)), module)
    # Going on, the old links outweigh the new ones, and are not at hand.
    mostly_new = 2 * words.counts.sum() >= run.counts.sum()
    if settings.coupling_limit and mostly_new and not module.network.uses_situation:
        shards = map(run.stream.training_shard, range(len(run.encoded.shards)))
        fit_couplings(module, shards, words.counts, run.stream.link_counts, settings.coupling_limit)
    parameters = to_arrays(module)
    vocabulary = Vocabulary(words.lemmas, words.tags, run.counts)
    space = Space.build(_word_vectors(run, module), run.counts, settings)
    return FdsModel(vocabulary, space, run.assembly.shape, lambda: parameters)


def fit(corpus: Corpus, settings: FdsSettings, job: Job, start: FdsModel | None = None) -> FdsModel:
    """Train FDS, going on from the model `start` if there is one."""
    devices.cache_compilations()
    devices.connect(devices.data_mesh())
    (chosen, encoded), trained = _sized(corpus, settings, job, start), None
    if start:
        new_words = len(encoded.vocabulary) - len(start.vocabulary)
        trained = Trained(start.parameters, np.pad(start.vocabulary.counts, (0, new_words)))
    with (
        closing(TrainingLog(job.draft.path / "log.jsonl", job.tensorboard)) as log,
        closing(Checkpoints(job.draft.scratch / "checkpoints")) as checkpoints,
    ):
        run = Run(encoded, fill_auto(settings, job.draft, **chosen), log, checkpoints, trained)
        chosen |= steadied(run.settings, run.stream.steps)  # only the run can count its steps
        run.settings = fill_auto(settings, job.draft, **chosen)
        if start:
            require_same_parts(start, run.assembly.shape)
        return as_model(run, run.train(*run.start()))
