"""Every kernel runs with bounds checks here, in this process and in those that it starts."""

import os
import shutil

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
for name in [name for name in os.environ if name.startswith("WNE_") and name != "WNE_TEST_DATA"]:
    del os.environ[name]

import pytest  # noqa: E402
from helpers import POSTS, pipeline  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The sample posts, through every stage. Tests must not change it."""
    folder = tmp_path_factory.mktemp("trained")
    pipeline(POSTS, folder)
    return folder


@pytest.fixture
def work(trained, tmp_path):
    """A copy of ``trained`` to change."""
    return shutil.copytree(trained, tmp_path / "work")


@pytest.fixture(scope="session")
def pool():
    from wne_core.runtime.pool import Pool

    return Pool(2)
