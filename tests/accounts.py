"""Forked children, which can act as made-up accounts where the tests run as root."""

import multiprocessing
import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tracker.engine.errors import Refusal

OWNER, CO_GM, PLAYER = 60_001, 60_002, 60_003
IS_ROOT = os.geteuid() == 0
needs_root = pytest.mark.skipif(not IS_ROOT, reason="only root can act as several accounts")
forking = multiprocessing.get_context("fork")


@contextmanager
def open_folder():
    """A temporary folder that any account can reach, as pytest's own can't be."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o1777)
        yield Path(name)


def in_child(function, uid=OWNER, groups=()):
    """What the function gives, or the text of its refusal. The child is never root."""
    answers, answer = forking.Pipe(duplex=False)

    def run():
        if IS_ROOT:
            os.setgroups(groups)
            os.setgid(uid)
            os.setuid(uid)
        try:
            answer.send(function())
        except Refusal as refusal:
            answer.send(str(refusal))

    (child := forking.Process(target=run)).start()
    answer.close()
    try:
        return answers.recv()
    finally:
        child.join()
