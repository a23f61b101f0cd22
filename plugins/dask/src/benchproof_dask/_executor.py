"""`--executor dask`, `dask:ADDRESS` and `dask:SCHEDULER_FILE`."""

import concurrent.futures
import logging
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TypeVar

import cloudpickle
from distributed import Client, KilledWorker, LocalCluster
from distributed.client import FutureCancelledError

from benchproof import BenchproofError, Executor, UsageError
from benchproof_dask._watch import WorkerWatch
from benchproof_dask._worker import call, plugin_versions, require_versions

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_MAX_LOCAL_WORKERS = 256
_logger = logging.getLogger("benchproof")


class DaskExecutor(Executor):
    """Starts a cluster of `--jobs` workers on this machine, or joins a scheduler."""

    @contextmanager
    def start(
        self, function: Callable[[Item], Outcome]
    ) -> Iterator[Callable[[Item], concurrent.futures.Future[Outcome]]]:
        watch = WorkerWatch()
        with ExitStack() as stack:
            client = stack.enter_context(self._connect(stack))
            self._check_workers(client)
            token, shipment = uuid.uuid4().hex, (plugin_versions(), cloudpickle.dumps(function))
            # A task, and not scattered data, which would be lost with the workers that held it.
            shipped = client.submit(lambda: shipment, key=f"benchproof-{token}")
            pool = client.get_executor(pure=False)
            stack.callback(pool.shutdown, wait=False)
            stack.enter_context(
                watch.watching(lambda: len(client.nthreads()), lambda: pool.shutdown(wait=False))
            )
            try:
                # As bytes, as Dask would take an item's lists and tuples for parts of a graph.
                yield lambda item: pool.submit(call, token, shipped, cloudpickle.dumps(item))
            except KilledWorker as error:
                raise BenchproofError(
                    "Several workers in turn died during one piece of work, perhaps for lack of "
                    "memory, or at their wall time."
                ) from error
            except (concurrent.futures.CancelledError, FutureCancelledError) as error:
                gone = "The Dask scheduler is gone, or cancelled the work."
                raise BenchproofError(watch.message if watch.gave_up else gone) from error

    def _connect(self, stack: ExitStack) -> Client:
        if not self.argument:
            if self.jobs > _MAX_LOCAL_WORKERS:
                raise UsageError(f"A local cluster has at most {_MAX_LOCAL_WORKERS} workers.")
            cluster = LocalCluster(
                n_workers=self.jobs,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                silence_logs=logging.CRITICAL,
            )
            return Client(stack.enter_context(cluster), set_as_default=False)
        in_a_file = self.argument.lower().endswith(".json")
        # Dask would wait for the file for ever.
        if in_a_file and not Path(self.argument).is_file():
            raise UsageError(f"{self.argument}: no such scheduler file.")
        where = {"scheduler_file" if in_a_file else "address": self.argument}
        try:
            return Client(**where, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(
                f"Cannot join the Dask scheduler at {self.argument}: {error}"
            ) from error

    def _check_workers(self, client: Client) -> None:
        threads = sum(client.nthreads().values())
        if not threads:
            _logger.warning("The scheduler has no worker yet. Waiting for one.")
        elif threads > self.jobs:
            _logger.warning("The cluster has %d threads, but --jobs is %d.", threads, self.jobs)
        try:
            client.run(require_versions, plugin_versions())
        except ModuleNotFoundError as error:
            raise UsageError(f"A worker is refused, as it lacks {error.name}.") from error
