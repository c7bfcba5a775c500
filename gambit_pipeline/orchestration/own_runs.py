"""Runs that Dagster cannot see die: a command's own, and any that goes down with the UI."""

import fcntl
import signal
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg

from gambit_pipeline.orchestration.storage_faults import ignoring_storage_faults

_LOOK_EVERY_S = 1.0
_ENDED_IN_THE_UI = (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED)


@contextmanager
def own_run(instance: dg.DagsterInstance) -> Iterator[str]:
    """An id for a new run. Terminate in the UI stops it as Ctrl-C would."""
    run_id = str(uuid.uuid4())
    over = threading.Event()
    watcher = threading.Thread(target=_watch, args=(instance, run_id, over), daemon=True)
    try:
        with marked_alive(instance, run_id):
            if threading.current_thread() is threading.main_thread():
                watcher.start()
            try:
                yield run_id
            finally:
                over.set()
                if watcher.is_alive():
                    watcher.join()
    finally:
        _close_now_or_later(instance, run_id)


def _close_now_or_later(instance: dg.DagsterInstance, run_id: str) -> None:
    """The mark stays if a full disk keeps the run open, and the next command closes it."""
    with suppress(OSError):
        (mark := _marks(instance) / f"{run_id}.ended.alive").touch()
        with ignoring_storage_faults():
            _close(instance, run_id)
            mark.unlink(missing_ok=True)


@contextmanager
def marked_alive(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """If this process dies inside the block, `close_dead_runs` fails the run."""
    mark = _marks(instance) / f"{run_id}.{uuid.uuid4().hex}.alive"
    mark.parent.mkdir(exist_ok=True)
    draft = mark.with_suffix(".new")
    # The system frees the lock when this process dies, however it dies.
    with draft.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        draft.rename(mark)
        try:
            yield
        finally:
            mark.unlink(missing_ok=True)


def close_dead_runs(instance: dg.DagsterInstance) -> None:
    for mark in _marks(instance).glob("*.alive"):
        # Over NFS, only a file that is open for writing can be locked like this.
        with suppress(BlockingIOError, FileNotFoundError), mark.open("r+") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A step that ended between the listing and the lock has taken its mark away.
            if mark.exists():
                _close(instance, mark.name.partition(".")[0])
                mark.unlink()


def any_marked_alive(instance: dg.DagsterInstance) -> bool:
    close_dead_runs(instance)
    return any(_marks(instance).glob("*.alive"))


def _close(instance: dg.DagsterInstance, run_id: str) -> None:
    run = instance.get_run_by_id(run_id)
    if run is not None and not run.is_finished:
        instance.report_run_failed(
            run, "The run's process was killed. Re-execute this run, or use `gambit resume`."
        )


def _watch(instance: dg.DagsterInstance, run_id: str, over: threading.Event) -> None:
    while not over.wait(_LOOK_EVERY_S):
        with ignoring_storage_faults():
            run = instance.get_run_by_id(run_id)
            if run is not None and run.status in _ENDED_IN_THE_UI:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
                return


def _marks(instance: dg.DagsterInstance) -> Path:
    return Path(instance.root_directory) / "own-runs"
