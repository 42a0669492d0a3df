import json
import os
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from support.experiments import preset
from support.server import Server

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")

SLOW_LANES = 2  # of each worker


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.1)
    return False


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def descendants(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def slow_lanes(server):
    return [process for process in descendants(server) if process.nice() > os.nice(0)]


@pytest.fixture(params=[1, 2], ids=["one worker", "two workers"])
def doomed(request):
    """A server in a process group of its own. None of its processes may outlive the test."""
    options = {"start_new_session": True, "stderr": subprocess.PIPE}
    with Server("--workers", str(request.param), **options) as server, server.process.stderr:
        assert eventually(lambda: len(slow_lanes(server)) == SLOW_LANES * request.param)
        family = descendants(server)
        yield server
        eventually(lambda: not any(map(is_running, family)))
        for process in (survivors := [*filter(is_running, family)]):
            process.kill()
        assert survivors == []


def test_ctrl_c_waits_for_no_job_or_upload_and_tells_them_to_ask_again(doomed):
    for lane in slow_lanes(doomed):
        lane.suspend()  # so that the job would never end
    slice_ = json.dumps(preset("xor", steps=10**9)).encode()
    with doomed.post("/api/train", len(slice_)) as job, doomed.post("/api/trace", 9) as upload:
        job.sendall(slice_)
        os.killpg(doomed.process.pid, signal.SIGINT)
        assert doomed.process.wait(60) == 0
        for answer in job.recv(1000), upload.recv(1000):
            assert answer.startswith(b"HTTP/1.1 503")
            assert b"retry-after: 1" in answer
    assert doomed.process.stderr.read() == ""


def test_a_killed_server_leaves_no_process_behind(doomed):
    family = descendants(doomed)
    doomed.process.kill()
    assert eventually(lambda: not any(map(is_running, family)))
