"""Checkpoints of the training state, and stopping at one when asked to."""

import signal
import threading
import zlib
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jax
import numpy as np
import orbax.checkpoint as ocp
from flax import nnx
from orbax.checkpoint import type_handlers

from funcsem.errors import FuncsemError
from funcsem.fds.triples import Triples
from training.fds.step import State


def _checksums(arrays: list[np.ndarray]) -> np.ndarray:
    """Orbax checks its index, but not the arrays' bytes."""
    return np.array([zlib.crc32(np.ascontiguousarray(array).data) for array in arrays], np.uint32)


def _handlers() -> type_handlers.TypeHandlerRegistry:
    """Orbax's own, but for its copy of each array: nothing changes them while they are written."""
    own = {kind: type_handlers.get_type_handler(kind) for kind in type_handlers.supported_types()}
    own[np.ndarray] = type_handlers.NumpyHandler(deepcopy_host_arrays=False)
    return type_handlers.create_type_handler_registry(*own.items())


def _from_format_1(arrays: list[np.ndarray], like: State) -> State:
    """Its step, parameters and optimiser's state. The Markov chains start again, as in `like`."""
    stored = iter(arrays)

    def taken(leaf: Any) -> np.ndarray:
        return next(stored).reshape(leaf.shape) if leaf.size else leaf

    def filled(part: Any) -> Any:
        if not isinstance(part, nnx.State):
            return taken(part)
        part = jax.tree.map(lambda leaf: leaf, part)
        if "situation" in part:
            links = part["situation"]["links"]
            links.set_value(np.stack([taken(matrix) for matrix in np.asarray(links[...])]))
            variables = (part["situation"]["unit_bias"], part["semantics"]["hidden"])
        else:
            variables = (part["semantics"]["weights"], part["semantics"]["bias"])
        for variable in variables:
            variable.set_value(taken(variable[...]))
        return part

    order = (like.step, like.tables.parameters, like.parameters)
    order += (like.tables.optimiser, like.optimiser)  # type: ignore[assignment]
    step, rows, shared, row_state, shared_state = jax.tree.map(
        filled, order, is_leaf=lambda part: isinstance(part, nnx.State)
    )
    tables = like.tables._replace(parameters=rows, optimiser=row_state)
    return like._replace(step=step, tables=tables, parameters=shared, optimiser=shared_state)


def _without_swap_chains(arrays: list[np.ndarray], like: State) -> list[np.ndarray]:
    """Format 2's `four-term` kept its chains as lists of units. They start again, as in `like`."""
    kept = [array for array in arrays if array.ndim < 2 or array.dtype.kind != "i"]
    return [*kept, *map(np.asarray, like.estimator)]


class Checkpoints:
    """The latest state, in Orbax's format. Every process holds all of it, so each works alone."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.folder.mkdir(exist_ok=True)
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        process = jax.process_index()
        alone = ocp.options.MultiprocessingOptions(primary_host=process, active_processes={process})
        options = ocp.CheckpointManagerOptions(
            max_to_keep=1,
            create=False,
            enable_async_checkpointing=False,
            cleanup_tmp_directories=True,
            multiprocessing_options=alone,
        )
        self._manager = ocp.CheckpointManager(
            self.folder,
            options=options,
            # Compressing weights saves a tenth of the room, in ten times the time.
            item_handlers=ocp.PyTreeCheckpointHandler(
                use_compression=False,
                multiprocessing_options=alone,
                type_handler_registry=_handlers(),
            ),
        )

    @property
    def step(self) -> int | None:
        """The step of the latest checkpoint, if there is one."""
        self.wait()
        return self._manager.latest_step()

    def wait(self) -> None:
        """Until the last checkpoint is on disk."""
        writing, self._writing = self._writing, None
        if writing:
            writing.result()

    def close(self) -> None:
        """Finish writing."""
        with self._writer:
            self.wait()

    def save(self, step: int, state: State) -> None:
        """Write `state`, the state at `step`. An accelerator goes on training meanwhile."""
        self.wait()
        # Orbax refuses empty arrays, such as the hidden layer of a model that has none.
        leaves = [np.asarray(leaf) for leaf in jax.tree.leaves(state) if leaf.size]
        if jax.default_backend() == "cpu":  # those are not copies, and no core is idle
            self._write(step, leaves)
        else:
            self._writing = self._writer.submit(self._write, step, leaves)

    def _write(self, step: int, leaves: list[np.ndarray]) -> None:
        content = ocp.args.PyTreeSave([*leaves, _checksums(leaves)])
        try:
            self._manager.save(step, args=content, force=True)
        except ValueError as error:  # how TensorStore reports a full disk
            raise FuncsemError(f"Cannot write a checkpoint in {self.folder}: {error}") from None

    def _damaged(self) -> FuncsemError:
        return FuncsemError(
            f"The checkpoint in {self.folder} is damaged. Delete that folder to start again."
        )

    def arrays(self) -> list[np.ndarray]:
        """The latest checkpoint's arrays, in the order in which they were saved."""
        try:
            *arrays, checksums = self._manager.restore(self.step, args=ocp.args.PyTreeRestore())
        except Exception:  # Orbax, TensorStore and the JSON reader each have their own
            raise self._damaged() from None
        if not np.array_equal(_checksums(arrays), checksums):
            raise self._damaged()
        return arrays

    def restore(self, like: State) -> State:
        """The latest state, which has the structure and the shapes of `like`."""
        leaves, structure = jax.tree.flatten(like)
        arrays = self.arrays()
        if len(arrays) > 1 and arrays[1].ndim:  # format 1 had the weights where the decay is
            try:
                return _from_format_1(arrays, like)
            except (ValueError, StopIteration, KeyError):
                raise self._damaged() from None
        if isinstance(like.estimator, Triples) and arrays[-1].dtype.kind == "i":
            arrays = _without_swap_chains(arrays, like)
        if [array.shape for array in arrays] != [leaf.shape for leaf in leaves if leaf.size]:
            raise FuncsemError(
                f"The checkpoint in {self.folder} has other sizes than this run. Resume it on the "
                "kind and number of devices that began it, or delete that folder to start again."
            )
        stored = iter(arrays)
        return jax.tree.unflatten(
            structure, [next(stored) if leaf.size else leaf for leaf in leaves]
        )


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """An event that SIGTERM and Ctrl-C set, in place of ending the process at once."""
    requested = threading.Event()
    # Only the main thread receives signals.
    in_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGTERM, signal.SIGINT) if in_main else ()
    previous = {number: signal.signal(number, lambda *_: requested.set()) for number in numbers}
    try:
        yield requested
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
