import models
import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def texts():
    """The 300 news stories that gensim ships."""
    return tuple(models.texts())
