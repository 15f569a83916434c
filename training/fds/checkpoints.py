"""Checkpoints of the training state, and stopping at one when asked to."""

import signal
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import jax
import numpy as np
import orbax.checkpoint as ocp

from funcsem.errors import FuncsemError
from training.fds.step import State


def _checksums(arrays: list[np.ndarray]) -> np.ndarray:
    """Orbax checks its index, but not the arrays' bytes."""
    return np.array([zlib.crc32(array.tobytes()) for array in arrays], np.uint32)


class Checkpoints:
    """The latest state, in Orbax's format. Every process holds all of it, so each works alone."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.folder.mkdir(exist_ok=True)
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
            item_handlers=ocp.StandardCheckpointHandler(multiprocessing_options=alone),
        )

    @property
    def step(self) -> int | None:
        return self._manager.latest_step()

    def save(self, state: State) -> None:
        # Orbax refuses empty arrays, such as the hidden layer of a model that has none.
        leaves = [np.asarray(leaf) for leaf in jax.tree.leaves(state) if leaf.size]
        leaves.append(_checksums(leaves))
        try:
            self._manager.save(int(state.step), args=ocp.args.StandardSave(leaves), force=True)
        except ValueError as error:  # how TensorStore reports a full disk
            raise FuncsemError(f"Cannot write a checkpoint in {self.folder}: {error}") from None

    def restore(self, shapes: State) -> State:
        leaves, structure = jax.tree.flatten(shapes)
        empty = [np.empty(leaf.shape, leaf.dtype) for leaf in leaves]
        sized = [leaf for leaf in empty if leaf.size]
        wanted = ocp.args.StandardRestore([*sized, np.empty(len(sized), np.uint32)])
        damaged = FuncsemError(
            f"The checkpoint in {self.folder} is damaged. Delete that folder to start again."
        )
        try:
            *arrays, checksums = self._manager.restore(self.step, args=wanted)
        except Exception:  # Orbax, TensorStore and the JSON reader each have their own
            raise damaged from None
        if not np.array_equal(_checksums(arrays), checksums):
            raise damaged
        stored = iter(arrays)
        return jax.tree.unflatten(
            structure, [next(stored) if leaf.size else leaf for leaf in empty]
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
