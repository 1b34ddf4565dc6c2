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
