"""Ask for `lab`: a browser tab on the course's command, in a fresh copy of the lessons."""

import pytest

from tests.browser.chromium import chromium
from tests.browser.lab import COURSE_COMMAND, Lab, jupyter_lab


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    command = [*COURSE_COMMAND, f"--folder={tmp_path_factory.mktemp('lessons')}"]
    with jupyter_lab(command, tmp_path_factory.mktemp("jupyter")) as started:
        yield started


@pytest.fixture
def lab(browser, server):
    tab = Lab(browser, server)
    yield tab
    tab.close()
    tab.page.context.close()
