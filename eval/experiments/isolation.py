"""Running one stage in a process of its own, so that its memory and its crashes end with it."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import cloudpickle

from funcsem.errors import FuncsemError

Result = TypeVar("Result")

_PREALLOCATE = "XLA_PYTHON_CLIENT_PREALLOCATE"


@contextmanager
def sharing_gpus(shared: bool) -> Iterator[None]:
    """JAX that starts within takes GPU memory as it needs it, and not 75% of it at once."""
    ours = shared and _PREALLOCATE not in os.environ
    if ours:
        os.environ[_PREALLOCATE] = "false"
    try:
        yield
    finally:
        # A Dask worker's other threads may still be about to start their stages.
        if ours and threading.current_thread() is threading.main_thread():
            del os.environ[_PREALLOCATE]


def apart(stage: Callable[[], Result]) -> Result:
    """`stage()`, in a new Python. Unlike a pool's process, one can start inside a Dask worker."""
    task = cloudpickle.dumps(stage)
    with subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    ) as child:
        assert child.stdin and child.stdout
        try:
            child.stdin.write(task)
            child.stdin.flush()
            answer = child.stdout.read()
        except KeyboardInterrupt:
            child.communicate()  # closes its input, and waits while it saves a checkpoint
            raise
    if not answer:
        raise FuncsemError(
            f"Its process ended early, with status {child.returncode}. "
            "If memory ran out, try fewer --workers. Run the command again to resume."
        )
    result, error = pickle.loads(answer)
    if error is not None:
        raise error
    return result


def _stop_when_input_closes() -> None:
    """The caller's end closes however the caller stops. On SIGTERM, training saves its state."""
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        stage = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_stop_when_input_closes, daemon=True).start()
        answer = cloudpickle.dumps((stage(), None))
    except Exception as error:
        if not isinstance(error, FuncsemError | OSError):
            error.add_note(traceback.format_exc())
        answer = cloudpickle.dumps((None, error))
    with answers:
        answers.write(answer)
    sys.stdout.flush()
