import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from distributed import Client
from projects import answers_of, program

from ilk import IlkError, Index


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A real scheduler and two worker processes on loopback. Gives the address and a client."""
    folder = tmp_path_factory.mktemp("dask")
    common = ["--scheduler-file", "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    roles = [["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *role, *common], cwd=folder)
        for role in roles
    ]
    try:
        with Client(scheduler_file=folder / "scheduler.json", timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


def kill_a_worker_at_work(client, killed):
    pids, deadline = client.run(os.getpid), time.monotonic() + 120
    while time.monotonic() < deadline and not killed:
        busy = [worker for worker, tasks in client.processing().items() if tasks]
        if busy and len(client.get_task_stream()) >= 3:
            os.kill(pids[busy[0]], signal.SIGKILL)
            killed.append(busy[0])


def test_a_cluster_gives_the_local_results_though_a_worker_is_killed(
    cluster, write_files, one_segment_each, tmp_path
):
    folders = [
        write_files(f"app{n}", {f"{seed}.py": program(seed, n) for seed in range(n, n + 30)})
        for n in range(12)
    ]
    local, remote = Index(tmp_path / "local"), Index(tmp_path / "remote")
    local.index(folders, workers=1)
    address, killed = cluster.scheduler.address, []
    cluster.get_task_stream()
    killer = threading.Thread(target=kill_a_worker_at_work, args=(cluster, killed), daemon=True)
    killer.start()
    remote.index(folders, cluster=address)
    assert killed

    done = len(cluster.get_task_stream())
    families = remote.families(cluster=address)
    assert len(cluster.get_task_stream()) > done
    assert [f.id for f in families] == [f.id for f in local.families()]
    assert answers_of(remote) == answers_of(local)


def test_an_address_that_is_no_schedulers_is_named(write_files):
    with pytest.raises(IlkError, match="no Dask scheduler answers at nonsense://127"):
        Index().index(write_files("app", {"a.py": "a = 1"}), cluster="nonsense://127.0.0.1")
