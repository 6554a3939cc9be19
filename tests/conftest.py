import sys

import pytest


@pytest.fixture(autouse=True, scope="module")
def own_main_module():
    """An IPython shell replaces ``__main__``, which later tests need to spawn a process."""
    main = sys.modules["__main__"]
    yield
    sys.modules["__main__"] = main
