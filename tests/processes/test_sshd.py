"""The app through a real sshd on 127.0.0.1, with throwaway keys and a made-up account."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import tracker
from tests.accounts import IS_ROOT, OWNER, open_folder
from tests.processes.terminal import Terminal, eventually
from tests.support import document
from tracker.actions import campaigns, history, players, requests
from tracker.actions.opened import OpenCampaign

PACKAGE = Path(tracker.__file__).parent
UNPACKED = PACKAGE.parent / ".venv" / "sshd"
UID, GID = (OWNER, OWNER) if IS_ROOT else (os.getuid(), os.getgid())
UNPRIVILEGED = {"user": UID, "group": GID, "extra_groups": []} if IS_ROOT else {}
DEVELOPMENT_TOOLS = shutil.ignore_patterns("*mypy*", "pip", "hypothesis", "*pytest*", "*.pth")


def documented(page, start):
    """The one line of a page that starts so."""
    lines = (PACKAGE.parent / "docs" / page).read_text().splitlines()
    (line,) = (each for each in lines if each.startswith(start))
    return line


def unavailable(reason):
    (pytest.fail if os.environ.get("TRACKER_TEST_NEEDS_SSHD") else pytest.skip)(reason)


def python_for_the_account(home):
    """Root's Python and checkout may be out of another account's reach, so it gets copies."""
    if not IS_ROOT:
        return f"env PYTHONPATH={PACKAGE.parent} {sys.executable}"
    shutil.copytree(sysconfig.get_path("purelib"), home / "lib", ignore=DEVELOPMENT_TOOLS)
    shutil.copytree(PACKAGE, home / "lib" / "tracker", dirs_exist_ok=True)
    for python in (
        os.path.realpath(sys.executable),
        f"/usr/bin/python{sysconfig.get_python_version()}",
    ):
        if not subprocess.run(
            ["sh", "-c", f"{python} -c pass"], cwd="/", **UNPRIVILEGED
        ).returncode:
            return f"env PYTHONPATH={home}/lib {python}"
    return unavailable("an unprivileged account can run no Python of this version")


class Server:
    def __init__(self, home):
        self.home, self.tools = home, shutil.copytree(UNPACKED / "usr", home / "usr", symlinks=True)
        self.opened = campaigns.create(home / "srv", document(), "Kestrel")
        players.publish(self.opened, str(home / "srv/board"), requests=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        for key in ("host", "gm", "player", "sam"):
            keygen = [
                self.tools / "bin/ssh-keygen",
                "-q",
                "-t",
                "ed25519",
                "-N",
                "",
                "-f",
                home / key,
            ]
            subprocess.run(keygen, check=True)
        (home / "bin").mkdir()
        (home / "bin/tracker").touch(0o755)
        run = f"{python_for_the_account(home)} -m tracker"
        shell = re.search(r"--shell (\S+)", documented("server.md", "sudo useradd"))[1]
        sam = documented("server.md", "restrict,")
        anyone = sam.replace(" --as Sam", "")
        keys = {
            "gm": "",
            "player": self.here(anyone).partition("ssh-ed25519")[0],
            "sam": self.here(sam).partition("ssh-ed25519")[0],
        }
        files = {
            # With SIGHUP ignored, only the app's own watch on its terminal can end it.
            "bin/tracker": f"#!/bin/sh\necho $$ >{home}/pid; trap '' HUP; exec {run} \"$@\"\n",
            "passwd": f"gm:x:{UID}:{GID}::{home}:/bin/sh\nboard:x:{UID}:{GID}::{home}:{shell}\n",
            "group": f"gm:x:{GID}:\n",
            "known_hosts": f"[127.0.0.1]:{self.port} {(home / 'host.pub').read_text()}",
            "keys": "".join(
                options + (home / f"{key}.pub").read_text() for key, options in keys.items()
            ),
            "config": (
                f"ListenAddress 127.0.0.1:{self.port}\nHostKey {home}/host\nPidFile none\n"
                f"AuthorizedKeysFile {home}/keys\nAuthenticationMethods publickey\n"
                f"UsePAM no\nStrictModes no\nSetEnv PATH={home}/bin:/usr/bin:/bin\n"
            ),
        }
        for name, text in files.items():
            (home / name).write_text(text)
        for path in (home, *home.rglob("*")):
            os.chown(path, UID, GID, follow_symlinks=False)

    def here(self, line):
        """A line of the docs, with this server's folders."""
        line = line.replace("/usr/local/bin", f"{self.home}/bin")
        return line.replace("/srv/downtime", f"{self.home}/srv")

    def start(self):
        wrapper = next(self.tools.glob("lib/*/libnss_wrapper.so"))
        environment = {
            "LD_PRELOAD": wrapper,
            "LD_LIBRARY_PATH": wrapper.parent,
            "NSS_WRAPPER_PASSWD": self.home / "passwd",
            "NSS_WRAPPER_GROUP": self.home / "group",
        }
        command = [self.tools / "sbin/sshd", "-D", "-e", "-f", self.home / "config"]
        with (self.home / "log").open("w") as log:
            return subprocess.Popen(command, env=environment, stderr=log, cwd="/", **UNPRIVILEGED)

    def ssh(self, key, *command):
        options = ["BatchMode=yes", "IdentitiesOnly=yes", "IdentityAgent=none"]
        options += [f"UserKnownHostsFile={self.home}/known_hosts", f"Port={self.port}"]
        client = [self.tools / "bin/ssh", "-F", "none", "-i", self.home / key]
        options += ["HostName=127.0.0.1", "User=gm"]
        return [*client, *(f"-o{option}" for option in options), *command]


@pytest.fixture(scope="module")
def server():
    if not (UNPACKED / "usr/sbin/sshd").exists():
        unavailable(
            "there is no sshd in .venv/sshd. On Debian or Ubuntu, run tests/processes/fetch-sshd"
        )
    with open_folder() as home:
        home.chmod(0o700)
        server, log = Server(home), home / "log"
        sshd = server.start()
        try:
            eventually(lambda: "Server listening" in log.read_text(), log.read_text)
            yield server
        finally:
            sshd.terminate()
            sshd.wait()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_gm_advances_is_cut_off_and_reconnects_to_find_the_work(server):
    for start in ("mkdir -p", "ln -s"):
        line = server.here(documented("server.md", start))
        subprocess.run(server.ssh("gm", "server", line), stdin=subprocess.DEVNULL, check=True)
    recipe = server.ssh("gm", *shlex.split(documented("server.md", "ssh -t"))[1:])
    with Terminal(*recipe) as client:
        client.expect("day 1 08:00")
        client.type("a")
        client.expect("next")
        client.type("1d\r")
        eventually(lambda: client.text() and server.opened.revision() == 2, client.text)
        app = int((server.home / "pid").read_text())
        assert is_running(app)
    eventually(lambda: not is_running(app), lambda: "the app to exit")
    with Terminal(*recipe) as client:
        client.expect("day 2 08:00")
    assert (
        history.journal(OpenCampaign(server.opened.folder), 1)[0].what
        == "Advanced from day 1 08:00 to day 2 08:00"
    )


def test_a_players_key_gives_the_board_whatever_it_asks_for(server):
    asked = subprocess.run(
        server.ssh("player", "-lboard", "server", "echo shell"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert asked.stdout.decode().startswith("Test · day 1 08:00 · 0 cr\n")
    with Terminal(*server.ssh("player", "-lboard", "server")) as client:
        client.expect("day 1 08:00")
        client.type("q")
        eventually(lambda: client.text() is not None and client.process.poll() == 0, client.text)


def test_a_key_with_a_name_sends_a_request_under_that_name(server):
    with Terminal(*server.ssh("sam", "-lboard", "server")) as client:
        client.expect("day 1 08:00")
        client.type("n")
        client.expect("Sam")
        client.type("Cy design Cannon 1w")
        client.expect("19 of 500 characters")
        client.type("\r")
        (sent,) = eventually(
            lambda: client.text() is not None and requests.waiting(server.opened).requests,
            client.text,
        )
    assert (sent.line, sent.name) == ("Cy design Cannon 1w", "Sam")
