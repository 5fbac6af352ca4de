import gc

import pytest


@pytest.fixture(autouse=True)
def no_forced_collection(monkeypatch):
    """A build collects garbage after each site. In pytest's large heap that is half of its time."""
    monkeypatch.setattr(gc, "collect", lambda *generation: 0)
