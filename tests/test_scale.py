"""Threads, a memory budget and a cluster change no file up to the lattice."""

import socket
import threading

import numpy as np
import pytest
from helpers import POSTS, SAMPLES, SMALL, contents, pipeline, refused, score, wne, written

from wne_core.ngrams import partitions
from wne_core.runtime import cluster
from wne_core.runtime.pool import Pool

EXACT = [
    "text.npy",
    "counts.tsv",
    "words.tsv",
    "boundary.npy",
    "model/ngrams.npy",
    "model/weights.tsv",
    "vocab.tsv",
    "lattice.npy",
]


def exact_files(folder):
    assert not list(folder.glob(".wne-scratch*"))
    return {name: contents(folder)[name] for name in EXACT}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Several pieces and partitions: the sample, with its Han characters shifted in each copy."""
    text = POSTS.read_text()
    copies = (text.translate({code: code + shift for code in range(0x4E00, 0x9F00)}) for shift in range(5))
    return written(tmp_path_factory.mktemp("scale") / "corpus.txt", "".join(copies))


@pytest.fixture(scope="module")
def expected(corpus):
    pipeline(corpus, corpus.parent / "work", "--threads", 1, until="build-lattice")
    assert len(np.load(corpus.parent / "work" / "text.npy")) > partitions.PARTITION
    return exact_files(corpus.parent / "work")


@pytest.fixture
def scheduler():
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 100}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running


@pytest.mark.parametrize("options", [["--threads", 5], ["--memory", "512M"]])
def test_threads_and_memory_change_nothing(options, corpus, expected, tmp_path):
    pipeline(corpus, tmp_path, *options, until="build-lattice")
    assert exact_files(tmp_path) == expected


def test_arrays_past_the_budget_are_files_that_go_with_them(tmp_path):
    pool = Pool(1, 520 * 2**20, tmp_path)
    arrays = [pool.zeros(3 * 2**20, np.uint8) for _ in range(3)]
    assert len(list(tmp_path.iterdir())) == 2
    del arrays
    assert not list(tmp_path.iterdir())


def test_a_cluster_gives_the_same_files_though_a_worker_is_killed(corpus, expected, scheduler, tmp_path, monkeypatch):
    import psutil

    submitter, victims = cluster.Cluster._submitter, [worker.pid for worker in scheduler.workers.values()]

    def killing(self, task, shared):
        if (
            task.__name__ in ("ngrams", "_piece_tally")
            and victims
            and (task.__name__ == "ngrams") == (len(victims) == 2)
        ):
            threading.Timer(0.02, psutil.Process(victims.pop()).kill).start()
        return submitter(self, task, shared)

    monkeypatch.setattr(cluster.Cluster, "_submitter", killing)
    pipeline(corpus, tmp_path, "--cluster", scheduler.scheduler_address, until="build-lattice")
    assert not victims and exact_files(tmp_path) == expected


def test_a_local_cluster_trains_good_vectors(work):
    result = wne(work, "embed", *SMALL[:2], "--epochs", 5, "--subsample", 1e-2, "--threads", 2, "--cluster", "local")
    assert "changed rows" in result.stderr
    assert score(work, "union accuracy", "--categories", SAMPLES / "categories.tsv") > 0.9


def test_an_unreachable_scheduler_is_a_clear_error(work, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert f"{address}: no Dask scheduler answers" in refused(work, "score-ewf", "--cluster", address)
