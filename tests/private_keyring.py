"""A real Secret Service, on a session bus and in a home folder of its own."""

import subprocess
import tempfile
from pathlib import Path

from running_server import eventually

# No service folders, so the bus can start nothing by itself.
BUS = """<busconfig><type>session</type><listen>unix:path={}/bus</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""


class PrivateKeyring:
    def __init__(self, path):
        # Not pytest's folder, whose name is too long for a socket.
        self.folder = tempfile.TemporaryDirectory(prefix="keyring")
        home = self.folder.name
        self.address = f"unix:path={home}/bus"
        self.env = {
            "PATH": path,
            "HOME": home,
            "XDG_RUNTIME_DIR": home,
            "DBUS_SESSION_BUS_ADDRESS": self.address,
        }
        self.processes = []

    def start(self, *command, **options):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.processes.append(subprocess.Popen(command, env=self.env, **quiet, **options))
        return self.processes[-1]

    def run(self, *command):
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)

    def call(self, path, method, *arguments):
        bus = ("--session", "--print-reply", "--dest=org.freedesktop.secrets")
        return self.run("dbus-send", *bus, path, method, *arguments).stdout

    def __enter__(self):
        home = Path(self.folder.name)
        (home / "bus.conf").write_text(BUS.format(home))
        try:
            self.start("dbus-daemon", "--nofork", f"--config-file={home}/bus.conf")
            eventually((home / "bus").exists)
            options = ("--foreground", "--unlock", "--components=secrets")
            self.service = self.start("gnome-keyring-daemon", *options, stdin=subprocess.PIPE)
            self.service.stdin.write(b"a password")
            self.service.stdin.close()
            alias = ("org.freedesktop.Secret.Service.ReadAlias", "string:default")
            eventually(lambda: "/login" in self.call("/org/freedesktop/secrets", *alias))
        except BaseException:
            self.__exit__()
            raise
        return self

    def secrets(self):
        found = self.run("secret-tool", "search", "--all", "service", "ibid").stdout
        lines = found.splitlines()
        return sorted(line[9:] for line in lines if line.startswith("secret = "))

    def lock(self):
        login = "array:objpath:/org/freedesktop/secrets/collection/login"
        assert self.call("/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock", login)

    def __exit__(self, *_):
        for process in reversed(self.processes):
            process.kill()
            process.wait()
        self.folder.cleanup()
