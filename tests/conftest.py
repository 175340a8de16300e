import os
import shutil

import models
import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def texts():
    """The 300 news stories that gensim ships."""
    return tuple(models.texts())


def pytest_runtest_setup(item):
    """Skip a test whose program is not installed, except in CI, where that is a failure."""
    programs = [name for mark in item.iter_markers("needs") for name in mark.args]
    programs += ["chromium"] * ("browser" in getattr(item, "fixturenames", ()))
    if missing := [name for name in programs if not shutil.which(name)]:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"Not on PATH: {', '.join(missing)}. .ci/run lists the Debian packages.")
