"""Peers from PyPI. Each module here runs in an environment of its own, installed on first use."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from bench.process import run
from bench.workspace import ROOT, WORK, make_once

PACKAGES = {
    "fastembed": "0.10.1",
    "lancedb": "0.42.1",
    "llama-index-core": "0.14.26",
    "llama-index-llms-ollama": "0.11.0",
}


def _installed(packages: dict[str, str]) -> Path:
    pins = [f"{name}=={version}" for name, version in packages.items()]
    return make_once(
        "python-peers-" + "-".join(packages.values()),
        lambda target: run([sys.executable, "-m", "pip", "install", "--target", target, *pins]),
    )


def call(module: str, *arguments: str | Path, also: dict[str, str] | None = None) -> Any:
    """Runs `bench.peers.MODULE`, and returns the JSON that it prints last."""
    folders = [ROOT, _installed(PACKAGES), *([_installed(also)] if also else [])]
    env = os.environ | {"PYTHONPATH": ":".join(map(str, folders)), "HF_HOME": str(WORK / "hub")}
    command: list[str | Path] = [sys.executable, "-S", "-m", f"bench.peers.{module}", *arguments]
    return json.loads(run(command, env).output.splitlines()[-1])
