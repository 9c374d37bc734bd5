"""Fixtures that drive the real program, each test with its own IBID_HOME."""

import json
import os
import subprocess
import tarfile
from pathlib import Path

import pytest
from running_server import Server
from scripted_model import ScriptedModel

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("IBID_PROGRAM", ROOT / "build/bin/ibid"))
MODELS = Path(os.environ.get("IBID_MODELS", ROOT / "build/models"))
DATA = Path(os.environ.get("IBID_TEST_DATA", ROOT.parent / "shared/data"))


class Ibid:
    """Runs ibid inside `vault`. Real models are downloaded once, into MODELS."""

    def __init__(self, folder):
        self.home = folder / "home"
        self.vault = folder / "vault"
        self.vault.mkdir()
        self.env = {
            **{
                name: value
                for name, value in os.environ.items()
                if not name.startswith(("IBID_", "DBUS_")) and not name.endswith("_API_KEY")
            },
            # No test sees the user's own keys or keyring.
            "IBID_KEYRING": "off",
            "IBID_HOME": str(self.home),
            "IBID_MODELS": str(MODELS),
            # No port has this number, so the user's own Ollama is never asked.
            "OLLAMA_HOST": "127.0.0.1:0",
        }

    def without_models(self):
        self.env |= {"IBID_MODELS": str(self.home / "models"), "IBID_OFFLINE": "1"}
        return self

    def write(self, path, content):
        file = self.vault / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def start(self, *arguments, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        defaults = {"env": self.env, "cwd": self.vault, "encoding": "utf-8"}
        return subprocess.Popen([PROGRAM, *map(str, arguments)], **(pipes | defaults | options))

    def run(self, *arguments, input="", status=0, **options):
        with self.start(*arguments, **options) as process:
            try:
                stdout, stderr = process.communicate(input, timeout=600)
            finally:
                process.kill()
        assert status is None or process.returncode == status, stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def json(self, command, *arguments, **options):
        return json.loads(self.run(command, "--json", *arguments, **options).stdout)

    def paths(self, query, *options):
        return [hit["path"] for hit in self.json("search", *options, query)["hits"]]


@pytest.fixture
def ibid(tmp_path):
    program = Ibid(tmp_path)
    yield program
    program.run("runtime", "stop", cwd=tmp_path)


@pytest.fixture
def server(ibid):
    """`ibid serve` on the vault of `ibid`, with no search model."""
    with Server(ibid.without_models(), "--vault", ibid.vault) as running:
        yield running


@pytest.fixture
def scripted():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="session")
def real_vault(tmp_path_factory):
    """Unpacks one of the public vaults by name."""
    folder = tmp_path_factory.mktemp("vaults")

    def unpack(name):
        archive = DATA / "vaults" / f"{name}.tar.xz"
        if not archive.exists():
            pytest.skip(f"the public vaults are not in {DATA}")
        if not (folder / name).exists():
            with tarfile.open(archive) as files:
                files.extractall(folder, filter="data")
        return folder / name

    return unpack
