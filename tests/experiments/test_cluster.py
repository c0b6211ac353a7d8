import subprocess
import sys

import pytest

# In a process of its own, so that the loss lives in __main__, as a learner's does.
PROGRAM = """
import joblib
from distributed import Client, LocalCluster, get_task_stream
from msvm_edu import datasets, experiments
from msvm_edu.losses import CrammerSinger, Loss, Truncated, hinge

class Wide(Loss):
    width: float = 2
    def formula(self, f, y):
        return sum(hinge(self.width + f[j]) for j in range(len(f)) if j != y)

class Broken(Loss):
    def formula(self, f, y):
        return max(f)

def studies(**settings):
    machines = [Wide(3), Truncated(Wide(), -2), CrammerSinger(), Broken()]
    settings |= {"C": [0.3, 3], "progress": False}
    return [
        experiments.compare(machines, *datasets.blobs(30, spread=1), cv=2, **settings),
        experiments.learning_curves(machines[::2], datasets.sites, [60], repeats=2, **settings),
    ]

if __name__ == "__main__":
    serial = studies()
    assert serial[0]["error"].isna().tolist() == [False, False, False, True] * 2
    assert all(a.equals(b) for a, b in zip(serial, studies(n_jobs=2)))
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster), get_task_stream() as stream:
        with joblib.parallel_config(backend="dask"):
            spread = studies()
    assert stream.data, "no task reached the cluster"
    assert all(a.equals(b) for a, b in zip(serial, spread))
"""


def test_a_cluster_gives_the_serial_numbers(tmp_path):
    pytest.importorskip("distributed", reason="needs the extra `cluster`")
    subprocess.run([sys.executable, "-c", PROGRAM], check=True, cwd=tmp_path, timeout=600)
