"""The machine's own Chromium, headless, and able to reach only this machine."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

#: Generous, because a cell may have to compile on a busy machine. No test asserts a time.
PATIENCE_MS = 120_000

_NAMES = ["chromium", "chromium-browser", "google-chrome"]
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium():
    """Start the browser that ``CHROMIUM`` names, or else the one on the PATH."""
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    if program is None:
        raise RuntimeError("These tests need Chromium. Install it, or set CHROMIUM to its path.")
    expect.set_options(timeout=PATIENCE_MS / 2)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        yield browser
        browser.close()
