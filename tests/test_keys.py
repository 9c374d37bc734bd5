"""Connections and their keys. Every address that is called is a server of the test's own."""

import json
import os
import pty
import shutil
import termios
from pathlib import Path

import pytest
from conftest import ROOT
from keyed_server import KeyedServer
from private_keyring import PrivateKeyring
from running_server import Server, eventually

KEY = "plain-words-as-a-key"
PATH = f"{ROOT / 'build/env/bin'}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture
def ibid(ibid):
    ibid.without_models().env["no_proxy"] = "*"
    ibid.write("Launch.md", "The launch is on Friday.")
    return ibid


@pytest.fixture
def provider():
    with KeyedServer(KEY) as server:
        yield server


@pytest.fixture
def keyring(ibid):
    if not shutil.which("gnome-keyring-daemon", path=PATH):
        pytest.skip("gnome-keyring-daemon is not installed")
    with PrivateKeyring(PATH) as private:
        ibid.env |= {"IBID_KEYRING": "on", "DBUS_SESSION_BUS_ADDRESS": private.address}
        yield private


def add(ibid, name, address, *options, **more):
    return ibid.run("connection", "add", name, "--address", address, *options, **more)


def listed(ibid):
    lines = ibid.run("connection", "list", "--json").stdout.splitlines()
    return {one["id"]: one for one in map(json.loads, lines)}


def ask(ibid, model, **options):
    return ibid.run("ask", "--mode", "notes", "--model", model, "When is the launch?", **options)


def findings(ibid):
    lines = ibid.run("doctor", "--json", status=None).stdout.splitlines()
    return {one["subject"]: one for one in map(json.loads, lines)}


def test_a_key_is_kept_replaced_and_removed_in_the_keyring_alone(ibid, keyring, provider):
    wrong = add(ibid, "mistral", provider.url, "--key", input="an-old-key\n", status=1)
    assert "401" in wrong.stderr and "ibid connection key mistral" in wrong.stderr
    assert "an-old-key" not in wrong.stderr
    assert "@mistral/writer" in ibid.run("connection", "key", "mistral", input=KEY).stdout
    assert keyring.secrets() == [KEY]

    provider.keys()
    assert "Friday" in ask(ibid, "@mistral/writer").stdout
    assert KEY not in provider.text()
    assert provider.keys() == {KEY}
    for file in ibid.home.parent.rglob("*"):
        assert not file.is_file() or KEY.encode() not in file.read_bytes(), file

    ibid.run("connection", "key", "mistral", "--remove")
    assert keyring.secrets() == []
    ibid.run("connection", "key", "mistral", input=KEY)
    ibid.run("connection", "rm", "mistral")
    assert keyring.secrets() == []
    assert "no connection mistral" in ask(ibid, "@mistral/writer", status=1).stderr


def test_a_new_address_clears_the_key_and_the_app_never_shows_one(ibid, keyring, provider):
    with Server(ibid) as server, KeyedServer() as other:
        saved = server.put("connections/team", {"address": provider.url, "key": KEY})
        assert server.post("connections/team/check")["models"] == ["@team/writer"]
        assert KEY not in json.dumps([saved, server.get("connections"), server.get("settings")])

        server.put("connections/team", {"address": provider.url + "/"})
        for bad in ({"address": "ftp://x"}, {"key": "two\r\nlines"}, {"key": 7}, {"provider": "?"}):
            server.put("connections/team", bad, status=400)
        assert keyring.secrets() == [KEY]

        assert "cleared" in server.put("connections/team", {"address": other.url})["notices"][0]
        assert keyring.secrets() == []
        assert server.post("connections/team/check")["ok"]
        assert other.keys() == {None}


def test_a_typed_key_is_not_shown_and_a_locked_keyring_is_named(ibid, keyring, provider):
    ours, theirs = pty.openpty()
    command = ("connection", "add", "team", "--address", provider.url, "--key")
    with ibid.start(*command, stdin=theirs) as process:
        eventually(lambda: not termios.tcgetattr(theirs)[3] & termios.ECHO)
        os.write(ours, f"{KEY}\n".encode())
        assert process.wait(30) == 0
    assert termios.tcgetattr(theirs)[3] & termios.ECHO
    os.close(ours)
    os.close(theirs)

    keyring.lock()
    assert "locked" in ibid.run("connection", "check", status=1).stderr
    assert "could not be deleted" in ibid.run("connection", "rm", "team").stderr
    assert listed(ibid) == {}


def test_with_no_keyring_keyless_connections_and_variables_work(ibid, provider, tmp_path):
    ibid.env |= {"IBID_KEYRING": "on", "DBUS_SESSION_BUS_ADDRESS": f"unix:path={tmp_path}/none"}
    refused = add(ibid, "team", provider.url, "--key", input=KEY, status=1)
    assert "keyring cannot be used" in refused.stderr and "--key-variable" in refused.stderr
    assert listed(ibid) == {}

    variable = ("--key-variable", "TEAM_API_KEY")
    assert "which is not set" in add(ibid, "team", provider.url, *variable, status=1).stderr
    assert KEY not in add(ibid, "team", provider.url, "--key-variable", KEY, status=2).stderr
    ibid.env["TEAM_API_KEY"] = KEY
    assert "Friday" in ask(ibid, "@team/writer").stdout
    with KeyedServer() as keyless:
        add(ibid, "lmstudio", keyless.url)
        assert "Friday" in ask(ibid, "@lmstudio/writer").stdout


def test_a_providers_variable_goes_to_another_address_only_when_told(ibid, provider):
    ibid.env |= {"MISTRAL_API_KEY": KEY, "IBID_API_KEY": KEY}
    add(ibid, "mistral", provider.url, status=1)
    assert provider.keys() == {None}
    add(ibid, "mistral", provider.url, "--key-variable", "MISTRAL_API_KEY")
    assert provider.keys() == {KEY}
    with KeyedServer() as other:
        add(ibid, "mistral", other.url)
        assert other.keys() == {None}


def test_a_key_goes_over_plain_http_only_when_allowed(ibid, provider):
    far = provider.far_origin + "/v1"
    ibid.env["IBID_API_KEY"] = KEY
    variable = ("--key-variable", "IBID_API_KEY")
    assert "unencrypted" in add(ibid, "gpu", far, *variable, status=2).stderr
    assert "unencrypted" in add(ibid, "gpu", far, "--key", input=KEY, status=2).stderr
    assert "unencrypted" in ask(ibid, far + "#writer", status=None).stderr
    assert provider.seen == []
    add(ibid, "gpu", far, *variable, "--allow-http")
    assert provider.keys() == {KEY}
    add(ibid, "gpu", far + "/other", *variable, status=2)


@pytest.mark.skipif(not Path("/proc/self/environ").exists(), reason="needs /proc")
def test_no_child_is_given_a_key(ibid, tmp_path):
    (tmp_path / "bin").mkdir()
    opener = tmp_path / "bin/xdg-open"
    opener.write_text(f"#!/bin/sh\nenv > {tmp_path}/draft; mv {tmp_path}/draft {tmp_path}/seen\n")
    opener.chmod(0o755)
    ibid.env |= {"PATH": f"{opener.parent}:{PATH}", "OPENAI_API_KEY": KEY, "DISPLAY": ":none"}
    with ibid.start("serve", "--port", 0) as process:
        try:
            eventually((tmp_path / "seen").exists)
        finally:
            process.terminate()
    seen = (tmp_path / "seen").read_text()
    assert "IBID_HOME" in seen and KEY not in seen


def test_a_check_names_the_cause(ibid):
    with Server(ibid) as server:
        with KeyedServer() as provider:
            server.put("connections/team", {"address": provider.url})
            for fault, cause in [
                ((401, ""), "give it a key"),
                ((404, ""), "/v1"),
                ((402, {"error": {"message": "No credit is left"}}), "No credit is left"),
                ((200, "<html>Sign in</html>"), "JSON"),
            ]:
                provider.fault = fault
                check = server.post("connections/team/check")
                assert not check["ok"] and cause in check["text"], check
        assert "running" in server.post("connections/team/check")["text"]
        server.post("connections/other/check", status=404)
        for address in ("https://me:secret@localhost/v1", "https://localhost/v1?key=secret"):
            refusal = server.put("connections/team", {"address": address}, status=400)
            assert "secret" not in refusal["error"]


def test_what_counts_as_local_and_doctor_calls_nothing_remote(ibid):
    with KeyedServer() as provider:
        add(ibid, "openrouter", provider.url, "--no-check")
        add(ibid, "far", provider.far_origin + "/v1", "--no-check")
        add(ibid, "near", provider.url, "--no-check")
        places = {name: one["local"] for name, one in listed(ibid).items()}
        assert places == {"openrouter": False, "far": False, "near": True}

        ibid.run("config", "set", "chat-model", "@near/writer")
        moved = add(ibid, "near", provider.url, "--remote", "--no-check")
        assert "chat-model is no longer" in moved.stderr
        assert not listed(ibid)["near"]["local"]

        ibid.run("config", "set", "search-model", "@far/embedder")
        found = findings(ibid)
        assert "far (remote, no key)" in found["Connections"]["text"]
        assert "NOT on this machine" in found["Search model"]["text"]
        assert "IBID_KEYRING is off" in found["Keyring"]["text"]
        assert provider.seen == []


def test_an_ollama_elsewhere_is_opt_in_and_a_cloud_model_is_remote(ibid):
    with KeyedServer() as ollama:
        ollama.ollama_models = [{"name": "writer"}, {"name": "big", "remote_host": "elsewhere"}]
        ibid.env["OLLAMA_HOST"] = ollama.far_origin
        assert "remote-ollama" in ask(ibid, "ollama:writer", status=None).stderr
        ibid.run("model", "list")
        findings(ibid)
        assert ollama.seen == []
        assert "Friday" in ask(ibid, f"ollama:writer@{ollama.far_origin}").stdout
        ibid.run("config", "set", "remote-ollama", "on")
        assert "Friday" in ask(ibid, "ollama:writer").stdout

        ibid.env["OLLAMA_HOST"] = f"127.0.0.1:{ollama.port}"
        add(ibid, "near", ollama.url, "--no-check")
        ibid.write(".ibidlocal", "")
        for model, local in [
            ("@near/writer", True),
            ("@near/big", False),
            ("ollama:a:cloud", False),
        ]:
            ollama.seen.clear()
            ask(ibid, model, status=None)
            assert ("on Friday" in ollama.text()) == local, model
