"""The official conformance suite, against ibid's server and its client."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import PROGRAM, ROOT
from mcp_client import http_setup

TESTS = ROOT / "tests"
SUITE = ROOT / "web/node_modules/@modelcontextprotocol/conformance/dist/index.js"
# Scenarios of features that ibid does not declare, or that call the suite's own fixture tools.
NOT_OFFERED = re.compile(
    "resources-|prompts-|completion-|logging-|sep-2164-resource|"
    "tools-call-|elicitation-|input-required-|json-schema-2020|http-custom-header"
)
# The same, for single checks of the other scenarios.
NOT_CHECKABLE = re.compile(
    "Not testable: server does not list the diag|(prompts|resources)/.*32601"
)
PASSED = {
    "2025-11-25": {"server-initialize", "server-session-lifecycle", "ping"},
    "2026-07-28": {"server-stateless", "http-header-validation", "caching"},
}
CLIENT_SCENARIOS = [
    "initialize",
    "tools_call",
    "sse-retry",
    "request-metadata",
    "http-standard-headers",
    "http-custom-headers",
    "http-invalid-tool-headers",
]


def checks_in(folder):
    """Each scenario's checks, by the scenario's name."""
    return {
        re.sub(r"^server-|-\d{4}-\d\d-\d\dT.*", "", file.parent.name): json.loads(file.read_text())
        for file in folder.glob("*/checks.json")
    }


@pytest.mark.parametrize("revision", PASSED)
def test_the_server_conforms(server, tmp_path, revision):
    url, token = http_setup(server)
    node = ["node", "--import", ROOT / "web/tests/mcp/with_token.ts", SUITE]
    options = ["--url", url, "--suite", "all", "--spec-version", revision, "-o", tmp_path / "out"]
    env = os.environ | {"MCP_TOKEN": token}
    subprocess.run([*node, "server", *options], env=env, capture_output=True, timeout=300)
    passed = set()
    for scenario, checks in checks_in(tmp_path / "out").items():
        for check in [] if NOT_OFFERED.match(scenario) else checks:
            if check["status"] == "SUCCESS":
                passed.add(scenario)
            if check["status"] == "FAILURE":
                assert NOT_CHECKABLE.match(check["errorMessage"]), (scenario, check)
    common = {"tools-list", "dns-rebinding-protection", "server-sse-multiple-streams"}
    assert passed >= PASSED[revision] | common


def test_the_client_conforms(tmp_path):
    def run(scenario):
        options = ["--command", f"{sys.executable} connecting.py", "--scenario", scenario]
        env = os.environ | {"IBID_PROGRAM": str(PROGRAM)}
        subprocess.run(["node", SUITE, "client", *options, "-o", tmp_path], cwd=TESTS, env=env)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run, CLIENT_SCENARIOS))
    results = checks_in(tmp_path)
    assert set(results) == set(CLIENT_SCENARIOS)
    for scenario, checks in results.items():
        # One check holds a wait against the clock, which a busy machine can miss.
        states = {check["status"] for check in checks if "timing" not in check["id"]}
        assert states & {"SUCCESS", "FAILURE"} == {"SUCCESS"}, scenario
