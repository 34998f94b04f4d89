import sys

import pytest


@pytest.fixture
def landlock():
    landlockpy = pytest.importorskip("landlockpy", reason=f"{sys.platform} has no Landlock")
    if not landlockpy.supported() or landlockpy.abi_version() < 4:
        pytest.skip("this system has no Landlock that covers TCP (Linux 6.7 or newer)")
    return landlockpy
