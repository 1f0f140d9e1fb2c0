import gc
import logging
import os
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import partial
from itertools import count

import dask
import pytest
from distributed import Client, LocalCluster

import sim
from sim.core.crew import Crew
from sim.study.running.chunks import Setup
from sim.study.running.cluster import Cluster
from tests.support import CASES, DUEL, ROOT

HIT = "classes.gunboat.batteries.main.bands.0.hit"
# `dask worker` cannot switch its HTTP server off, so that is bound to loopback too.
WORKER = [
    "--host",
    "127.0.0.1",
    "--dashboard-address",
    "127.0.0.1:0",
    "--no-dashboard",
    "--no-nanny",
    "--nthreads",
    "1",
]


def scheduler_alone(n_workers=0, **options):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(n_workers=n_workers, scheduler_kwargs={"dashboard": False}, **loopback, **options)


def interrupted_at_each_moment(work):
    """Python heeds a signal as a function starts, or as one written in C returns. Returns how many such there were."""

    def interrupt(frame, event, _):
        if event in ("call", "c_return") and next(passed) == moment:
            raise KeyboardInterrupt

    gc.disable()  # or the moments would include the freeing of other tests' objects
    try:
        for moment in count():
            passed = count()
            with suppress(KeyboardInterrupt):
                sys.setprofile(interrupt)
                work()
                sys.setprofile(None)
                return moment
    finally:
        sys.setprofile(None)
        gc.enable()


@pytest.fixture
def cluster():
    """A scheduler's address, and its two worker processes."""
    with (
        scheduler_alone() as scheduler,
        Client(scheduler, set_as_default=False) as client,
    ):
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, *WORKER]
        workers = [subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            yield scheduler.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_digest(cluster, tmp_path):
    address, workers = cluster
    study = {"scenario": DUEL, "factors": {HIT: "0.1..0.9:20"}, "runs": 5000, "seed": 1}
    local = sim.sweep(**study)

    def kill_one(done, total):
        if done > total / 4:
            workers[0].kill()

    assert sim.sweep(**study, cluster=address, out=tmp_path, progress=kill_one).digest == local.digest
    assert [worker.poll() is None for worker in workers] == [False, True]

    # A study that chooses its battles as it goes, on the worker that is left.
    bought = partial(sim.builds, CASES / "three-ways.toml", 10, runs=10, seed=1)
    assert bought(cluster=address).to_dict() == bought().to_dict()


def test_an_inference_on_a_cluster_is_the_local_one(cluster):
    study = {"scenario": CASES / "practice.toml", "unknowns": {HIT: "0..1"}, "points": 50, "runs": 40, "seed": 1}
    assert sim.infer(**study, cluster=cluster[0]).to_dict() == sim.infer(**study).to_dict()


def test_with_no_workers_it_says_so_and_ctrl_c_keeps_what_was_stored(tmp_path):
    sim.run(DUEL, 10, seed=1, out=tmp_path)
    with scheduler_alone() as scheduler:
        study = ["run", DUEL, "--runs", "20", "--out", tmp_path, "--cluster", scheduler.scheduler_address]
        heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A job in the background ignores it.
        command = [sys.executable, "-m", "sim", *study]
        with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, preexec_fn=heeding) as waiting:
            try:
                assert f"dask worker {scheduler.scheduler_address}" in waiting.stderr.readline()
                waiting.send_signal(signal.SIGINT)
                said = waiting.communicate(timeout=60)[1]
            finally:
                waiting.kill()
    assert ("Stopped" in said, "Traceback" in said, sim.open(tmp_path).result.runs) == (True, False, 10), said


def test_ctrl_c_at_any_moment_leaves_no_traceback(monkeypatch, caplog):
    """The worker is one of this process's threads, and its battles give only their numbers."""
    monkeypatch.setattr("sim.study.running.cluster._fight", lambda *task: [*task[-1]])
    monkeypatch.setattr(sys, "unraisablehook", (lost := []).append)
    for name in ("tornado", "tornado.application", "distributed", "asyncio"):
        monkeypatch.setattr(logging.getLogger(name), "propagate", True)
    setup, opened, found = Setup(None, None, 1, "compiled"), [], []

    def study():
        opened.append(Cluster(scheduler.scheduler_address))
        with closing(opened[-1]) as workers:
            workers.prepare(setup)
            workers.room()
            found.append(workers.submit(setup, range(2))())

    with scheduler_alone(n_workers=1, processes=False, protocol="tcp", threads_per_worker=1) as scheduler:
        assert interrupted_at_each_moment(study) > 50
        for workers in opened:
            if workers._client:  # It was its closing that was interrupted.
                workers.close()
    assert found[-1] == [0, 1]
    assert (lost, [record.getMessage() for record in caplog.records if record.exc_info]) == ([], [])


def test_ctrl_c_at_any_moment_leaves_no_thread_stuck():
    def study():
        crew = Crew(2)
        try:
            assert [result() for result in [crew.submit(int), crew.submit(str), crew.submit(list)]] == [0, "", []]
        finally:
            crew.dismiss(patience_s=30)

    started = time.monotonic()
    assert interrupted_at_each_moment(study) > 50
    assert time.monotonic() - started < 30


def test_a_chunk_that_kills_its_workers_is_named(monkeypatch):
    monkeypatch.setattr("sim.study.running.cluster._fight", lambda *_: os._exit(1))
    with dask.config.set({"distributed.scheduler.allowed-failures": 0}), scheduler_alone() as scheduler:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler.scheduler_address, *WORKER]
        with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) as worker:
            try:
                with pytest.raises(ConnectionError, match="each worker that took runs 0 to 9 died"):
                    sim.run(DUEL, 10, cluster=scheduler.scheduler_address)
            finally:
                worker.kill()


def test_an_address_that_is_no_schedulers_is_refused():
    with pytest.raises(sim.InputError, match="--cluster"):
        sim.run(DUEL, 10, cluster="nonsense://127.0.0.1:0")


def test_branches_on_a_cluster_are_the_local_ones(cluster):
    given = [{"at": 1, "metric": "red.hits", "value": 1}]
    study = {"scenario": DUEL, "given": given, "orders": {"red": {"fire": False}}, "population": 200, "seed": 1}
    local, remote = sim.branch(**study), sim.branch(**study, cluster=cluster[0])
    assert (remote.digest, remote.chance, remote.change) == (local.digest, local.chance, local.change)


def test_advice_from_a_cluster_is_the_local_advice(cluster):
    study = {"scenario": DUEL, "side": "blue", "search": 1000, "runs": 20, "seed": 1}
    assert sim.advise(**study, cluster=cluster[0]).to_dict() == sim.advise(**study).to_dict()
