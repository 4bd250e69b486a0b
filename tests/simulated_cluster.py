"""A stand-in for a cluster that runs its tasks in this process, so that many workers need no cores of their own."""

from wne_core.pipeline.embed import embed
from wne_core.pipeline.job import JobOptions, open_job
from wne_core.runtime.pool import Pool


class SimulatedCluster(Pool):
    distributed = True

    def __init__(self, workers, scratch):
        super().__init__(1, None, scratch)
        self.threads = {f"worker {number}": 1 for number in range(workers)}

    def worker_threads(self, bytes_each=0):
        return self.threads

    def in_files(self, value):
        return value

    def run_on(self, task, items, *shared):
        return [task(item, *shared) for item in items.values()]


def simulated_embed(folder, workers, **options):
    """Run ``embed`` as on so many workers of one thread, and return its summary."""
    with open_job("embed", JobOptions(folder), {}, stage=True) as job:
        job.pool = SimulatedCluster(workers, job.scratch)
        return embed(job, **options)
