"""Fitting FDS: the loop around the compiled step."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import ceil, isfinite
from time import perf_counter

import jax
import numpy as np

from funcsem.errors import FuncsemError
from funcsem.fds.entities import entity_space
from funcsem.fds.model import FdsModel, choice_frequencies
from funcsem.graphs.corpus import Corpus
from funcsem.graphs.encoding import EncodedCorpus, encode_corpus
from funcsem.progress import notice, progress
from training.fds.batches import Batch, BatchStream
from training.fds.checkpoints import Checkpoints, stop_requests
from training.fds.devices import data_mesh, from_first_process, in_any_process, replicate
from training.fds.directions import Directions, start_directions
from training.fds.held_out import held_out_log_likelihood
from training.fds.initialisation import initial_state
from training.fds.log import TrainingLog
from training.fds.settings import FdsSettings
from training.fds.step import Frequencies, Plan, State, train_step
from training.preset import Job

HELD_OUT = "held_out_log_likelihood"
_LOG_LINES = 48
_LINES_AN_EVALUATION = 12
_STEPS_BETWEEN_CHECKS = 16
# A held-out likelihood this many nats below the start's is divergence, even if it is finite.
_COLLAPSE = 10.0


def _prefetched(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Prepare the next few hundred batches in a thread while these ones train."""
    with ThreadPoolExecutor(1) as thread:
        ahead = thread.submit(lambda: list(islice(batches, 256)))
        while ready := ahead.result():
            ahead = thread.submit(lambda: list(islice(batches, 256)))
            yield from ready


@dataclass
class Run:
    """One training run over an encoded corpus."""

    encoded: EncodedCorpus
    settings: FdsSettings
    log: TrainingLog
    checkpoints: Checkpoints

    def __post_init__(self) -> None:
        mesh = data_mesh()
        self.stream = BatchStream(self.encoded, self.settings, mesh.size)
        self.plan = Plan(self.settings, self.stream.layout, mesh)
        self._held_out = self.stream.held_out()
        self._frequencies = choice_frequencies(self.encoded.vocabulary)
        self._start_key, self._step_key = jax.random.split(jax.random.key(self.settings.seed))

    def start(self) -> State:
        """The last checkpoint, or else the initial state."""
        counts = self.encoded.vocabulary.counts.astype(np.float32)
        build = jax.jit(partial(initial_state, self.plan, self._start_key))
        blank = Directions.blank(self.settings, len(counts), len(self.encoded.labels))
        if self.checkpoints.step is not None:
            notice(f"Resuming from step {self.checkpoints.step:,}")
            state = self.checkpoints.restore(jax.eval_shape(build, blank, counts))
        elif jax.process_index():
            state = build(blank, counts)
        else:
            with progress("Initialising FDS"):
                shards = map(self.stream.training_shard, range(len(self.encoded.files)))
                labels, kept = self.encoded.labels, self.stream.kept_share
                state = build(start_directions(self.settings, shards, labels, kept), counts)
        return replicate(self.plan.mesh, from_first_process(state))

    def _evaluate(self, state: State) -> dict[str, float]:
        if self._held_out is None:
            return {}
        (batch, layout), settings = self._held_out, self.settings
        space = entity_space(settings.constraint, settings.dimensions, settings.cardinality)
        likelihood = held_out_log_likelihood(
            space, layout.sizes, state.parameters, settings.sharpness, self._frequencies, batch
        )
        return {HELD_OUT: float(likelihood)}

    def _diverged(self, state: State) -> FuncsemError:
        kept = self.checkpoints.step
        saved = f" The checkpoint of step {kept:,} is in {self.checkpoints.folder}." if kept else ""
        return FuncsemError(
            f"Training had diverged by step {int(state.step):,}. "
            f"Lower learning_rate or link_learning_rate.{saved}"
        )

    def _require_sound(self, state: State, values: dict[str, float]) -> None:
        first = self.log.records[0] if self.log.records else values
        collapsed = (
            HELD_OUT in values and values[HELD_OUT] < first.get(HELD_OUT, -np.inf) - _COLLAPSE
        )
        if collapsed or not all(map(isfinite, values.values())):
            raise self._diverged(state)

    def _require_finite(self, state: State) -> None:
        if not all(np.isfinite(leaf).all() for leaf in jax.tree.leaves(state.parameters)):
            raise self._diverged(state)

    def _save(self, state: State) -> None:
        self._require_finite(state)
        if not jax.process_index():
            self.checkpoints.save(state)

    def steps(self, state: State) -> Iterator[tuple[int, State, dict[str, jax.Array]]]:
        """Each remaining step's number, state and diagnostics. The learning rates fall to zero."""
        plan, total, done = self.plan, self.stream.steps, int(state.step)
        # A word's share of a thinned stream is its share of the corpus times its chance to stay.
        shares = self._frequencies * self.stream.kept_share
        seen = self.encoded.vocabulary.counts * self.stream.kept_share
        chosen, met = ((part / part.sum()).astype(np.float32) for part in (shares, seen))
        frequencies = Frequencies(*replicate(plan.mesh, (chosen, chosen / met)))
        batches = _prefetched(islice(self.stream, done, total))
        for step, batch in enumerate(batches, done + 1):
            batch, pace = replicate(plan.mesh, batch), np.float32(1 - (step - 1) / total)
            state, diagnostics = train_step(plan, self._step_key, frequencies, state, batch, pace)
            yield step, state, diagnostics

    def train(self, state: State) -> State:
        total, done = self.stream.steps, int(state.step)
        self.log.resume(done if done else -1)
        if not done:
            self.log.write(0, self._evaluate(state))
        log_every = ceil(total / _LOG_LINES)
        pending, since = [], perf_counter()
        with stop_requests() as stop, progress("Training FDS", total - done) as advance:
            for step, state, diagnostics in self.steps(state):  # noqa: B020
                advance(1)
                pending.append(diagnostics)
                if step % log_every == 0 or step == total:
                    values = _means(pending)
                    graphs = len(pending) * self.stream.graphs_a_step
                    values["graphs_per_second"] = graphs / (perf_counter() - since)
                    if step % (log_every * _LINES_AN_EVALUATION) == 0 or step == total:
                        values |= self._evaluate(state)
                    self._require_sound(state, values)
                    self.log.write(step, values)
                    pending, since = [], perf_counter()
                stopping = step % _STEPS_BETWEEN_CHECKS == 0 and in_any_process(stop.is_set())
                if step < total and (stopping or step % self.settings.checkpoint_steps == 0):
                    self._save(state)
                if stopping:
                    raise Stopped(f"Stopped at step {step:,}. Run the same command to resume.")
        self._require_finite(state)
        return state


class Stopped(SystemExit):
    """Training was asked to stop. No caller should take that for a failure to skip over."""


def _means(diagnostics: list[dict[str, jax.Array]]) -> dict[str, float]:
    fetched = jax.device_get(diagnostics)
    return {name: float(np.mean([step[name] for step in fetched])) for name in fetched[0]}


def fit(corpus: Corpus, settings: FdsSettings, job: Job) -> FdsModel:
    with closing(TrainingLog(job.draft.path / "log.jsonl", job.tensorboard)) as log:
        encoded = encode_corpus(
            corpus,
            job.draft.scratch,
            min_count=settings.min_count,
            graphs=settings.graphs,
            max_labels=settings.labels,
        )
        run = Run(encoded, settings, log, Checkpoints(job.draft.scratch / "checkpoints"))
        parameters = jax.device_get(run.train(run.start()).parameters)
    return FdsModel.build(encoded.vocabulary, encoded.labels, parameters, settings.model_dump())
