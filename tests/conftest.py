import os

import pytest
from hypothesis import HealthCheck, settings

import rpgkit

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english_again():
    yield
    rpgkit.set_language("en")


@pytest.fixture(autouse=True, scope="session")
def a_home_of_its_own(tmp_path_factory):
    """A learner's progress is kept there, also by the servers and kernels that tests start."""
    os.environ["RPGKIT_HOME"] = str(tmp_path_factory.mktemp("home"))
