"""Data-parallel training: every device holds all parameters and works on part of each batch."""

from typing import Any

import jax
import numpy as np
from jax.experimental import multihost_utils
from jax.sharding import AxisType, Mesh, NamedSharding, PartitionSpec

from funcsem.errors import FuncsemError


def join_processes(coordinator: str | None, processes: int | None, process_id: int | None) -> None:
    """Join a job of many processes. With the coordinator "auto", JAX asks the cluster."""
    try:
        address = None if coordinator == "auto" else coordinator
        jax.distributed.initialize(address, processes, process_id)
    except (ValueError, RuntimeError) as error:
        raise FuncsemError(
            f"Cannot join the other processes: {error} "
            "Give --coordinator HOST:PORT, --processes and --process-id."
        ) from None


def data_mesh() -> Mesh:
    # With explicit axes, a table cannot be indexed by sharded rows.
    return Mesh(np.array(jax.devices()), ("data",), axis_types=(AxisType.Auto,))


def replicate(mesh: Mesh, tree: Any) -> Any:
    """Put on every device what every process already holds."""
    sharding = NamedSharding(mesh, PartitionSpec())
    if jax.process_count() == 1:
        return jax.device_put(tree, sharding)
    # `device_put` would first send each array between the hosts to compare it.
    return jax.tree.map(
        lambda leaf: jax.make_array_from_process_local_data(sharding, np.asarray(leaf)), tree
    )


def from_first_process(tree: Any) -> Any:
    if jax.process_count() == 1:
        return tree
    return jax.tree.map(lambda x: multihost_utils.broadcast_one_to_all(x) if x.size else x, tree)


def in_any_process(flag: bool) -> bool:
    if jax.process_count() == 1:
        return flag
    return bool(multihost_utils.process_allgather(np.array(flag)).any())
