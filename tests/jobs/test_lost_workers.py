"""Workers, schedulers and caches that are lost or damaged."""

import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import numba
import psutil
import pytest

from proofcheck.checking import Source, claim
from proofcheck.errors import WorkLost
from proofcheck.jobs import cluster
from proofcheck.jobs.folder import Folder
from proofcheck.jobs.runner import Job, run_jobs
from proofcheck.jobs.workers import Workers
from proofcheck.papers.batches import outcomes
from proofcheck.progress import Clock
from proofcheck.simulation.compiled import _compiled

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


def jobs_of(part):
    return [Job(str(k), partial(part, k)) for k in range(4)]


def test_the_work_of_a_killed_worker_is_done_again(tmp_path):
    def part(k, _):
        if k == 2 and not (tmp_path / "once").exists():
            (tmp_path / "once").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return {"square": k * k}

    with pytest.warns(UserWarning, match="a worker process was killed"):
        found = run_jobs(jobs_of(part), "", Workers(2), None, Clock())
    assert [result["square"] for result in found] == [0, 1, 4, 9]


@pytest.mark.filterwarnings("ignore:a worker process was killed")
def test_a_worker_that_is_always_killed_is_named_with_the_way_to_resume(tmp_path):
    jobs = jobs_of(lambda k, _: os.kill(os.getpid(), signal.SIGKILL))
    with pytest.raises(WorkLost, match=r"was killed.*3 times.*run the same command to resume"):
        run_jobs(jobs, "", Workers(2), Folder(tmp_path, {}), Clock())


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGTERM, 143), (signal.SIGINT, 130), (signal.SIGKILL, -9)]
)
@pytest.mark.slow
def test_a_signal_while_workers_start_leaves_none_behind_and_no_traceback(number, status):
    with subprocess.Popen(
        [sys.executable, "-m", "proofcheck", "atlas", "--jobs=2"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while sum("LokyProcess" in " ".join(c.cmdline()) for c in children(run)) < 2:
            time.sleep(0.01)
        started = children(run)
        if number == signal.SIGINT:
            os.killpg(run.pid, number)  # as a terminal sends it
        else:
            time.sleep(0.5 * (number == signal.SIGKILL))
            run.send_signal(number)
        errors = run.stderr.read()  # it ends when every process that holds it has
    assert run.returncode == status
    assert number == signal.SIGKILL or errors == "stopped: interrupted; what was finished is kept\n"
    assert all_end(started)


@pytest.mark.slow
def test_a_claims_program_does_not_outlive_a_killed_check(tmp_path):
    (tmp_path / "slow.py").write_text("import time\nopen('begun', 'w').close()\ntime.sleep(100)")
    command = [sys.executable, "-m", "proofcheck", "check", "slow.py"]
    with subprocess.Popen(command, cwd=tmp_path) as run:
        while not (tmp_path / "begun").exists():
            assert run.poll() is None
            time.sleep(0.05)
        started = children(run)
        run.kill()
    assert started
    assert all_end(started)


def all_end(processes):
    deadline = time.monotonic() + 30
    while any(map(is_running, processes)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not any(map(is_running, processes))


def children(run):
    assert run.poll() is None
    return psutil.Process(run.pid).children()


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("lost", "cause"), [("worker", "no worker is left"), ("scheduler", "scheduler at .* was lost")]
)
@pytest.mark.slow
def test_a_cluster_that_is_lost_is_named(tmp_path, monkeypatch, lost, cause):
    dask, local = [sys.executable, "-m", "dask"], ["--host=127.0.0.1", "--no-dashboard"]
    shared = [*local, "--dashboard-address=127.0.0.1:0", f"--scheduler-file={tmp_path}/file.json"]
    commands = {"scheduler": ["--port=0"], "worker": ["--nthreads=1", "--no-nanny"]}
    processes = {
        name: subprocess.Popen([*dask, name, *shared, *own], stderr=subprocess.DEVNULL)
        for name, own in commands.items()
    }

    def part(k, _):
        (tmp_path / "busy").touch()
        time.sleep(60)

    def lose_it():
        wait_for(tmp_path / "busy")
        monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.1)
        processes[lost].kill()

    try:
        address = wait_for(tmp_path / "file.json").split('"address": "')[1].split('"')[0]
        threading.Thread(target=lose_it, daemon=True).start()
        monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
        with pytest.raises(WorkLost, match=cause):
            run_jobs(jobs_of(part), "", Workers(scheduler=address), None, Clock())
    finally:
        for process in processes.values():
            process.kill()
            process.wait()


def wait_for(file):
    deadline = time.monotonic() + 60
    while not file.exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
    time.sleep(0.1)
    return file.read_text()


def doubled(x):
    return 2 * x


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_of_compiled_code_is_named_and_mended(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert _compiled(doubled)(1) == 2
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[:40])
    with pytest.warns(UserWarning, match="is damaged"):
        assert _compiled(doubled)(2) == 4
    assert _compiled(doubled)(3) == 6


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    function = _compiled(doubled)
    (folder,) = tmp_path.iterdir()
    folder.rmdir()
    Path(folder).touch()
    with pytest.warns(UserWarning, match="Numba's cache") as caught:
        assert function(1) == 2
    assert "cannot be written" in str(caught[-1].message)


@pytest.mark.filterwarnings("ignore:a worker process was killed")
def test_claims_whose_workers_are_always_killed_end_with_advice():
    @claim("dies", "Its check is killed", sizes=[2], max_n=2)
    def unpublished(run):
        os.kill(os.getpid(), signal.SIGKILL)

    dying = unpublished.published_in(Source(key="mine", title="Mine", file="mine.py"))
    with pytest.raises(WorkLost, match=r"was killed.*3 times.*Run the command again"):
        list(outcomes([dying] * 2, Workers(2), Clock()))
