from tracker import __version__


def test_version(tracker):
    assert tracker("--version") == (0, f"downtime-tracker {__version__}\n", "")
