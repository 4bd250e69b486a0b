"""A cluster's training, with its tasks run in this process: the merge against its formula, the rounds and the files."""

import numpy as np
import pytest
from helpers import SAMPLES, score
from simulated_cluster import SimulatedCluster, simulated_embed

from wne_core.errors import WneError
from wne_core.formats.checkpoint import CheckpointFile
from wne_core.runtime.mapped import discard, store
from wne_core.vectors import curvature, distributed, trainer
from wne_core.vectors.curvature import Curvature, add_exposures, second_moments
from wne_core.vectors.merging import changes_between, from_bfloat16, merged, to_bfloat16
from wne_core.vectors.rounds import next_round, split_steps
from wne_core.vectors.steps import Step

QUICK = {"dim": 24, "epochs": 3}


def widened(block):
    weights = np.empty(block.shape, np.float32)
    from_bfloat16(block, weights)
    return weights


def vectors_of(folder):
    return np.load(folder / "vectors.npy")


def test_bfloat16_is_the_nearest_number_with_eight_significant_bits():
    numbers = np.random.default_rng(0).normal(size=(50, 8)).astype(np.float32)
    mantissas, exponents = np.frexp(numbers)
    assert np.array_equal(widened(to_bfloat16(numbers)), np.ldexp(np.round(mantissas * 256) / 256, exponents))


@pytest.mark.parametrize("seed", range(3))
def test_merging_follows_its_formula(seed):
    random = np.random.default_rng(seed)
    block = to_bfloat16(random.normal(size=(40, 8)).astype(np.float32))
    before = widened(block)
    is_changed = random.random((4, 40)) < 0.5
    amounts = (random.normal(size=(4, 40, 8)) * is_changed[..., None]).astype(np.float32)
    exposures = (random.exponential(3, (4, 40)) * is_changed).astype(np.float32)
    partners = random.normal(size=(12, 8)).astype(np.float32)
    hessian = partners.T @ partners / 12

    expected = before.copy()
    for row in np.flatnonzero(is_changed.any(0)):
        total = exposures[:, row].sum()
        each = (exposures[:, row] ** 2).sum() / total
        summed = amounts[:, row].sum(0)
        expected[row] += np.linalg.solve(np.eye(8) + total * hessian, summed + each * hessian @ summed)

    shards = [changes_between(block, before + amounts[shard], exposures[shard]) for shard in range(4)]
    assert [list(shard.rows) for shard in shards] == [list(np.flatnonzero(rows)) for rows in is_changed]
    assert widened(merged(block, shards, Curvature(*np.linalg.eigh(hessian)))) == pytest.approx(expected, abs=0.04)


def test_changes_are_averaged_where_the_loss_is_steep_and_summed_where_it_is_flat():
    block = to_bfloat16(np.zeros((1, 2), np.float32))
    shard = changes_between(block, np.ones((1, 2), np.float32), np.ones(1, np.float32))
    steep_and_flat = Curvature(np.array([1e6, 0], np.float32), np.eye(2, dtype=np.float32))
    assert widened(merged(block, [shard] * 4, steep_and_flat)).tolist() == [[1, 4]]


def test_exposure_is_the_summed_rate_of_a_rows_pairs():
    random = np.random.default_rng(0)
    rates = np.array([0.1, 0.2, 0.5])
    plan = []
    expected = np.zeros(30)
    for _ in range(20):
        inputs, contexts, negatives = (random.integers(30, size=random.integers(1, 4)) for _ in range(3))
        kind = random.integers(3)
        batch = [len(inputs), len(contexts), len(negatives), kind, *inputs, *contexts, *negatives]
        plan += batch * curvature._EXPOSURE_EVERY  # so that the sample is exact
        for word in inputs:
            for output in [*contexts, *np.tile(negatives, len(contexts))]:
                np.add.at(expected, [word, output], rates[kind] * curvature._EXPOSURE_EVERY)
    exposures = np.zeros(30, np.float32)
    add_exposures(np.array(plan, np.int32), rates, exposures)
    assert exposures == pytest.approx(expected, rel=1e-4)


def test_second_moments_weigh_the_rows_by_exposure():
    random = np.random.default_rng(0)
    rows = random.normal(size=(20, 4)).astype(np.float32)
    exposures = random.exponential(size=20) * (np.arange(20) % 3 > 0)
    expected = sum(exposure * np.outer(row, row) for row, exposure in zip(rows, exposures, strict=True))
    assert second_moments(rows, exposures) == pytest.approx(expected / exposures.sum(), abs=0.01)


@pytest.mark.parametrize("total", [1, 7, 500, 10**6])
def test_the_rounds_cover_every_step_while_workers_come_and_go(total):
    random = np.random.default_rng(total)
    done = 0
    while done < total:
        workers = {f"worker {number}": int(random.integers(1, 9)) for number in range(random.integers(1, 17))}
        size, chosen = next_round(done, total, workers)
        assert size > 0 and chosen.items() <= workers.items()
        done += size
    assert done == total


def test_a_worker_gets_steps_in_proportion_to_its_threads():
    steps = [Step(None, seed, 0.5) for seed in range(8)]
    shards = split_steps(steps, {"a": 1, "b": 3})
    assert [[step.seed for step in shard.steps] for shard in shards.values()] == [[0, 4], [1, 2, 3, 5, 6, 7]]
    assert [shard.threads for shard in shards.values()] == [1, 3]
    assert list(split_steps(steps[:1], {"a": 1, "b": 3})) == ["a"]
    assert split_steps(steps, {"alone": 4}) == {"alone": (steps, 4)}


def test_stored_arrays_open_as_they_were_even_if_empty(tmp_path):
    arrays = [np.arange(3, dtype=np.int32), np.zeros((0, 4), np.uint16), np.ones((2, 4), np.uint16)]
    references = store(arrays, tmp_path)
    assert all(np.array_equal(reference.open(), array) for reference, array in zip(references, arrays, strict=True))
    discard(references)
    assert not list(tmp_path.iterdir())


def test_sixteen_workers_train_good_vectors(work):
    simulated_embed(work, 16, dim=24, epochs=10, subsample=1e-2)
    assert score(work, "union accuracy", "--categories", SAMPLES / "categories.tsv") > 0.9


def test_a_task_that_runs_twice_changes_nothing(work, monkeypatch):
    monkeypatch.setattr(distributed, "_NUMBERS_PER_BLOCK", 2**14)
    simulated_embed(work, 2, **QUICK)
    expected = vectors_of(work)

    def twice(task):
        return lambda *arguments: [task(*arguments), task(*arguments)][1]

    monkeypatch.setattr(distributed, "train_shard", twice(distributed.train_shard))
    monkeypatch.setattr(distributed, "merge_block", twice(distributed.merge_block))
    simulated_embed(work, 2, **QUICK)
    assert np.array_equal(vectors_of(work), expected)


def test_an_interrupted_run_resumes_to_the_same_vectors(work, monkeypatch):
    simulated_embed(work, 2, **QUICK)
    expected = vectors_of(work)
    save = CheckpointFile.save

    def save_and_stop(self, losses, weights):
        save(self, losses, weights)
        if losses[:, 0].mean() > 0.5:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer, "_next_checkpoint", lambda _: 0)
        patch.setattr(CheckpointFile, "save", save_and_stop)
        simulated_embed(work, 2, **QUICK)
    assert simulated_embed(work, 2, **QUICK).resumed_at > 0.5
    assert np.array_equal(vectors_of(work), expected)


def test_the_traffic_is_what_the_tasks_read_and_write_and_old_files_go(work, monkeypatch):
    moved = []
    other_files = []

    def bytes_in(folder):
        return sum(file.stat().st_size for file in folder.iterdir())

    def run_on(pool, task, shards, *shared):
        if task is not distributed.train_shard:
            return []
        corpus, blocks, scratch = shared
        other_files.append(len(list(scratch.iterdir())) - len(blocks))
        block_bytes = bytes_in(scratch)
        results = [task(shard, corpus, blocks, scratch) for shard in shards.values()]
        change_bytes = bytes_in(scratch) - block_bytes
        moved.append(len(shards) * block_bytes + change_bytes + (block_bytes + change_bytes) + block_bytes)
        return results

    monkeypatch.setattr(SimulatedCluster, "run_on", run_on)
    assert simulated_embed(work, 3, **QUICK).traffic == moved
    assert set(other_files) == {0}


def test_divergence_is_one_clear_error(work):
    with pytest.raises(WneError, match="diverged"):
        simulated_embed(work, 2, learning_rate=50.0, **QUICK)
