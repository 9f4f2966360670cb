"""Running a job's chunks on Ray Data, to the same rows in the same order as a local run."""

import logging
import os
import pickle
from collections.abc import Iterable, Iterator
from typing import Any
from unittest.mock import patch

from calc.errors import InputError, NumhgError
from numhg.records.fields import Record
from numhg.running.chunks import RowResult, chunks_of
from numhg.running.jobs import Tool, fingerprints, job_of

_CORES_A_WORKER = 2
_ROWS_A_TASK = 16  # Fewer would spend more time in Ray than in the job.
_MAX_BLOCKS = 100_000


def run_on_ray(
    tool: Tool, records: Iterable[Record], explain: bool, address: str
) -> Iterator[list[RowResult]]:
    """Yield each chunk's results in order. Ray restarts a lost worker, and repeats its task."""
    try:
        import ray
    except ImportError:
        raise InputError("--ray needs Ray: pip install 'numhg[ray]'") from None
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    from numhg.running.worker import AttemptCounter, Worker

    size = max(job_of(tool).chunk, _ROWS_A_TASK)
    tasks = [
        {"number": number, "records": pickle.dumps(chunk)}
        for number, chunk in enumerate(chunks_of(records, size))
    ]
    if not tasks:
        return
    is_ours = not ray.is_initialized()
    if is_ours:
        try:
            if address == "local":
                start_local_cluster()
            else:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, ValueError) as error:
            raise InputError(f"no Ray cluster answers at {address}: {error}") from None
    try:
        data = ray.data.from_items(tasks, override_num_blocks=min(len(tasks), _MAX_BLOCKS))
        data.context.execution_options.preserve_order = True
        data.context.enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        cores, gpus, workers = _shares(ray.nodes(), tool.options.device)
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=True)
        attempts = ray.remote(AttemptCounter).options(num_cpus=0, scheduling_strategy=here).remote()
        rows = data.map(
            Worker,
            fn_constructor_args=(type(tool), tool.options, fingerprints(tool), explain, attempts),
            compute=ray.data.ActorPoolStrategy(size=min(workers, len(tasks))),
            num_cpus=cores,
            num_gpus=gpus,
        )
        for batch in rows.iter_batches(batch_size=None, batch_format="pyarrow"):
            for result in map(pickle.loads, batch["result"].to_pylist()):
                if isinstance(result, NumhgError):
                    raise result
                yield result
    except ray.exceptions.RayError as error:
        raise NumhgError(f"the run on Ray failed: {error}") from error
    finally:
        if is_ours:
            ray.shutdown()


def start_local_cluster(**resources: int) -> None:
    """Start Ray on this machine, so that it listens on loopback and contacts nothing else.

    Ray has no public setting for either. Its API server asks the cloud providers' metadata
    addresses where it runs, even with the dashboard and usage statistics off, so it is not started.
    """
    import ray
    from ray._private import node, ray_constants

    # Despite its name, the first variable also keeps Ray's processes to loopback on Linux.
    variables = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    with (
        patch.dict(os.environ, variables),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        patch.object(node.Node, "start_api_server"),
    ):
        ray.init("local", logging_level=logging.ERROR, log_to_driver=False, **resources)


def _shares(nodes: list[dict[str, Any]], device: str) -> tuple[int, int, int]:
    """Return each worker's cores and GPUs, and how many such workers the cluster holds."""
    resources = [node["Resources"] for node in nodes if node["Alive"]]
    cores = min(_CORES_A_WORKER, int(max(r.get("CPU", 0) for r in resources)))
    if not cores:
        raise InputError("the Ray cluster has no CPU to work on")
    room = [(int(r.get("CPU", 0)) // cores, int(r.get("GPU", 0))) for r in resources]
    if device in ("auto", "cuda") and (with_gpu := sum(map(min, room))):
        return cores, 1, with_gpu
    return cores, 0, sum(workers for workers, _ in room)
