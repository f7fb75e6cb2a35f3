import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest

from acrosome_app.system import parallel
from tests.shortcuts import once
from tests.support import sample_of


def test_spawned_processes_measure_as_one_thread_does(small, monkeypatch):
    """Windows always spawns them, and so does Linux beside another thread."""
    monkeypatch.setattr(parallel, "cores", lambda: 1)
    alone = sample_of(small)

    get_context = Mock(wraps=parallel.multiprocessing.get_context)
    monkeypatch.setattr(parallel.multiprocessing, "get_context", get_context)
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    monkeypatch.setattr(parallel, "_WORTH_SPAWNING", 2)
    with ThreadPoolExecutor(1) as thread:
        spawned = thread.submit(sample_of, small).result()

    get_context.assert_called_once_with("spawn")
    assert [field.path for field in spawned.fields] == [field.path for field in alone.fields]
    found, expected = (
        np.array([head.features for field in sample.fields for head in field.accepted])
        for sample in (spawned, alone)
    )
    assert len(expected) > 40
    assert np.array_equal(found, expected)


def test_threads_measure_as_one_thread_does(small, monkeypatch):
    alone = sample_of(small)
    monkeypatch.setattr(once, "folder", None)
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    found, expected = (
        [(field.path, head.features.tobytes()) for field in sample.fields for head in field.heads]
        for sample in (sample_of(small), alone)
    )
    assert len(expected) > 40
    assert found == expected


FORKING = """
import os, cv2, numpy
from acrosome_app.system import parallel

def threads():
    return len(os.listdir("/proc/self/task"))

parallel.cores = lambda: 2
cv2.setNumThreads(2)
cv2.resize(numpy.ones((50, 50), numpy.float32), (2000, 2000))
before, at_fork = threads(), []
os.register_at_fork(before=lambda: at_fork.append(threads()))
assert list(parallel.ordered_map(abs, range(8))) == list(range(8))
print(before, *at_fork, cv2.getNumThreads())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_no_thread_of_opencv_runs_while_a_users_program_is_forked():
    environment = os.environ | {"OPENCV_FOR_THREADS_NUM": "2"}
    printed = subprocess.check_output([sys.executable, "-c", FORKING], env=environment, text=True)
    assert printed.split() == ["2", "1", "1", "2"]
