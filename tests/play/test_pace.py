"""Settings of the whole process are put back, in whatever order their users leave."""

import gc
import sys
from contextlib import ExitStack

import pytest

from rpgkit import pace


@pytest.mark.parametrize(
    ("setting", "read"), [(pace.serving, sys.getswitchinterval), (pace.uncollected, gc.isenabled)]
)
def test_a_setting_lasts_until_its_last_user_has_left(setting, read):
    usual = read()
    with ExitStack() as second:
        with setting():
            second.enter_context(setting())
        assert read() != usual
    assert read() == usual
