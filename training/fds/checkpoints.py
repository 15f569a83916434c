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

from funcsem.errors import FuncsemError


def _checksums(arrays: list[np.ndarray]) -> np.ndarray:
    """Orbax checks its index, but not the arrays' bytes."""
    return np.array([zlib.crc32(np.ascontiguousarray(array).data) for array in arrays], np.uint32)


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
            item_handlers=ocp.StandardCheckpointHandler(multiprocessing_options=alone),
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

    def save(self, step: int, state: Any) -> None:
        """Copy `state` to the host, and write it in the background while training goes on."""
        self.wait()
        # Orbax refuses empty arrays, such as the hidden layer of a model that has none.
        leaves = [np.array(leaf) for leaf in jax.tree.leaves(state) if leaf.size]
        self._writing = self._writer.submit(self._write, step, leaves)

    def _write(self, step: int, leaves: list[np.ndarray]) -> None:
        content = ocp.args.StandardSave([*leaves, _checksums(leaves)])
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
            *arrays, checksums = self._manager.restore(self.step, args=ocp.args.StandardRestore())
        except Exception:  # Orbax, TensorStore and the JSON reader each have their own
            raise self._damaged() from None
        if not np.array_equal(_checksums(arrays), checksums):
            raise self._damaged()
        return arrays

    def restore(self, like: Any) -> Any:
        """The latest state, which has the structure and the shapes of `like`."""
        leaves, structure = jax.tree.flatten(like)
        arrays = self.arrays()
        if [array.shape for array in arrays] != [leaf.shape for leaf in leaves if leaf.size]:
            raise self._damaged()
        stored = iter(arrays)
        return structure.unflatten([next(stored) if leaf.size else leaf for leaf in leaves])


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
