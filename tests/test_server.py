"""`ibid serve`: its guards, its state, vaults, notes, links, search and models."""

import datetime
import fcntl
import json
import os
import re
import socket
import unicodedata

import pytest
from running_server import Server, eventually


def vault_state(server):
    return next(vault for vault in server.get("state")["vaults"] if vault["id"] == server.vault)


def found(server, text, **options):
    return [hit["path"] for hit in server.get("search", q=text, **options)["hits"]]


def next_event(events, name, wanted=lambda data: True):
    return next(data for event, data, _ in events if event == name and wanted(data))


def status_of(server, url, method="GET", body=None, **headers):
    with server.open(method, url, body, headers) as response:
        return response.status


def write_all(server, notes):
    for path, text in notes.items():
        server.ibid.write(path, text)

    def listed():
        tree = server.tree()
        return set(notes) <= {*tree["notes"], *(file["path"] for file in tree["skipped"])}

    eventually(listed)


def test_only_its_own_pages_with_the_token_are_answered(server):
    own = f"127.0.0.1:{server.port}"
    assert status_of(server, "/api/state", Origin=f"http://{own}") == 200
    assert status_of(server, "/api/state", Host=f"localhost:{server.port}") == 200
    for wrong in (None, "Bearer", f"Bearer {server.token[:-1]}", f"Bearer {server.token[::-1]}"):
        assert status_of(server, "/api/state", Authorization=wrong) == 401
    assert status_of(server, f"/api/state?token={server.token}", Authorization=None) == 401
    assert status_of(server, "/%61pi/state", Authorization=None) == 401
    for url in ("/", "/api/state"):
        assert status_of(server, url, Host=f"notes.example:{server.port}") == 403
        for origin in ("http://notes.example", "null", "http://127.0.0.1:1"):
            assert status_of(server, url, Origin=origin) == 403
    with server.open("GET", "/") as response:
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'; script-src 'self';" in policy
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Referrer-Policy"] == "no-referrer"


def test_the_web_app_is_embedded(server):
    with server.open("GET", "/", headers={"Authorization": None}) as response:
        page = response.read().decode()
        assert (response.status, response.headers["Cache-Control"]) == (200, "no-store"), page
    with server.open("GET", re.search(r'src="(/assets/[^"]+)"', page)[1]) as response:
        assert response.headers["Content-Type"].startswith("text/javascript")
        assert "immutable" in response.headers["Cache-Control"]
    assert status_of(server, "/assets/none.js") == 404


def test_bad_requests_get_the_documented_failures(server):
    assert server.get("nothing", status=404)["fault"] == "not_found"
    assert server.get("vaults/unknown/tree", status=404)["error"]
    assert server.get("search", status=400)["fault"] == "usage"
    server.get("search", q="a", limit="many", status=400)
    server.post("vaults", {"root": 7}, status=400)
    server.post("vaults", {}, status=400)
    server.post("vaults", [], status=400)
    assert status_of(server, "/api/vaults", "POST", b"{broken") == 400
    with server.open("POST", "/api/vaults", b" " * 64_000_001) as response:
        assert (response.status, json.load(response)["fault"]) == (413, "limit")
    assert server.get("state")["ai"]


def test_token_and_layout_outlive_a_restart_that_open_streams_do_not_delay(server):
    token = server.token
    server.patch("layout", {"dock": "right", "tabs": ["a.md"]})
    assert server.patch("layout", {"tabs": []}) == {"dock": "right", "tabs": []}
    with server.events("events") as events:
        next_event(events, "state")
        assert server.stop() == 0
    server.start()
    assert server.token == token
    assert server.get("layout") == {"dock": "right", "tabs": []}
    assert next(server.ibid.home.rglob("token")).stat().st_mode & 0o077 == 0


def test_a_taken_port_is_never_shared(server):
    refused = server.ibid.run("serve", "--no-open", "--port", server.port, status=1)
    assert f"port {server.port}" in refused.stderr


def test_streams_that_were_left_give_up_their_threads(server):
    if not os.path.isdir("/proc/self/task"):
        pytest.skip("threads are counted in /proc")

    def threads():
        return len(os.listdir(f"/proc/{server.process.pid}/task"))

    before = threads()
    request = (
        f"GET /api/events HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
        f"Authorization: Bearer {server.token}\r\n\r\n"
    )
    clients = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(40)]
    for client in clients:
        client.sendall(request.encode())
        assert client.recv(12) == b"HTTP/1.1 200"
    assert server.get("state")["vaults"]
    for client in clients:
        client.close()
    eventually(lambda: threads() <= before)


def test_first_run_adds_and_forgets_a_folder(ibid):
    note = ibid.write("Trips/Oslo.md", "We take the night ferry.")
    (ibid.vault / ".hidden").mkdir()
    with Server(ibid.without_models()) as server:
        assert server.get("state")["vaults"] == []
        listing = server.get("folders", path=ibid.vault)
        assert (listing["folders"], listing["parent"]) == (["Trips"], str(ibid.vault.parent))
        server.post("vaults", {"root": "relative"}, status=400)
        server.post("vaults", {"root": str(note)}, status=400)
        server.post("vaults", {"root": str(ibid.vault / "none")}, status=404)
        with server.events("events") as events:
            server.vault = server.post("vaults", {"root": str(ibid.vault)})["id"]
            next_event(events, "state", lambda state: [v["notes"] for v in state["vaults"]] == [1])
        assert server.post("vaults", {"root": f"{ibid.vault}/"})["id"] == server.vault
        assert found(server, "ferry") == ["Trips/Oslo.md"]
        server.delete(f"vaults/{server.vault}")
        assert server.get("state")["vaults"] == []
        assert note.exists()
        ibid.run("index", "--keyword-only")
        eventually(lambda: server.get("state")["vaults"])


def test_changes_on_disk_are_indexed_and_announced(server):
    file = server.write("Plan.md", "The launch is in March.")
    with server.events("events") as events:
        next_event(events, "state")
        server.ibid.write(".Plan.md.new", "The launch is in April.").replace(file)
        assert next_event(events, "notes") == {"vault": server.vault}
    eventually(lambda: found(server, "april", typing=1) == ["Plan.md"])
    assert found(server, "march") == []
    server.ibid.write("New/Deep/Note.md", "walrus")
    assert found(server, "walrus") == ["New/Deep/Note.md"]
    server.ibid.write(".ibidignore", "New/\n")
    eventually(lambda: server.tree()["notes"] == ["Plan.md"])
    file.unlink()
    eventually(lambda: server.tree()["notes"] == [])


def test_a_missing_folder_keeps_its_index_and_comes_back(server):
    server.write("Plan.md", "walrus")
    here, there = server.ibid.vault, server.ibid.vault.with_name("moved")
    here.rename(there)
    eventually(lambda: "missing" in vault_state(server).get("notice", ""))
    assert not vault_state(server)["present"]
    assert found(server, "walrus") == ["Plan.md"]
    server.get(f"vaults/{server.vault}/note", path="Plan.md", status=404)
    there.rename(here)
    server.write("Back.md", "seal")
    assert vault_state(server)["present"]

    here.rename(there)
    vault = server.patch(f"vaults/{server.vault}", {"root": str(there)})
    assert (vault["id"], vault["root"], vault["present"]) == (server.vault, str(there), True)
    (there / "Later.md").write_text("narwhal")
    eventually(lambda: found(server, "narwhal") == ["Later.md"])
    here.mkdir()
    server.post("vaults", {"root": str(here)})
    server.patch(f"vaults/{server.vault}", {"root": str(here)}, status=409)


def test_a_deleted_index_is_rebuilt(server):
    server.write("Plan.md", "walrus")
    catalog = next(server.ibid.home.rglob("catalog.db"))
    catalog.parent.rename(server.ibid.vault.with_name("trash"))
    eventually(catalog.exists)
    server.write("Later.md", "walrus")
    assert len(server.get("names")["notes"]) == 2


def test_search_does_not_wait_for_a_long_update(server):
    server.write("Plan.md", "walrus")
    with next(server.ibid.home.rglob("update.lock")).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        server.ibid.write("New.md", "walrus")
        result = server.get("search", q="walrus")
        assert [hit["path"] for hit in result["hits"]] == ["Plan.md"]
        assert "still being indexed" in result["notices"][0]
        assert vault_state(server)["indexing"]
    eventually(lambda: len(found(server, "walrus")) == 2)


def test_a_note_is_read_and_saved_without_clobbering(server):
    head = "\ufeff---\r\ntags: [a, b]\r\n---"
    file = server.write("Café #1 100%.md", head + "\r\n# Menu\r\nsoup\r\n")
    url, path = f"vaults/{server.vault}/note", "Café #1 100%.md"
    note = server.get(url, path=path)
    assert (note["title"], note["format"], note["saved_answer"]) == ("Menu", "markdown", False)
    assert note["properties"] == [{"name": "tags", "values": ["a", "b"]}]
    assert note["text"].encode()[note["body_start"] :].lstrip().startswith(b"# Menu")

    edited = note["text"].replace("\r\n", "\n").replace("soup", "stew")
    saved = server.put(url, {"text": edited, "hash": note["hash"]}, path=path)
    assert file.read_bytes().decode() == head + "\r\n# Menu\r\nstew\r\n"
    assert found(server, "stew", typing=1) == [path]
    file.write_text("theirs")
    server.put(url, {"text": "mine", "hash": saved["hash"]}, path=path, status=409)
    server.put(url, {"text": "mine", "hash": None}, path=path, status=409)
    assert file.read_text() == "theirs"

    server.put(url, {"text": "new", "hash": None}, path="Inbox/New.md")
    assert "Inbox/New.md" in server.tree()["notes"]
    server.ibid.write("Old.md", "café".encode("utf-16"))
    old = server.get(url, path="Old.md")
    assert "café" in old["text"] and "UTF-8" in old["read_only"]


@pytest.mark.parametrize(
    ("path", "text", "times", "status"),
    [
        ("a.md", "a\0b", 1, 400),
        ("a.md", "a\0", 40, 400),
        ("a.md", "word word\n", 3_500_000, 413),
        ("a.txt", "-----BEGIN PRIVATE KEY-----\nx\n-----END PRIVATE KEY-----\n", 1, 400),
        ("a.js", "a=1;", 8000, 400),
    ],
)
def test_text_that_could_not_be_read_back_is_not_written(server, path, text, times, status):
    url, file = f"vaults/{server.vault}/note", server.ibid.write(path, "keep me\n")
    change = {"text": text * times, "hash": server.get(url, path=path)["hash"]}
    assert "nothing was written" in server.put(url, change, path=path, status=status)["error"]
    server.put(url, change | {"hash": None}, path=f"new-{path}", status=status)
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], "keep me\n")


@pytest.mark.skipif(not hasattr(os, "setxattr"), reason="needs Linux")
def test_a_save_keeps_extended_attributes(server):
    url, file = f"vaults/{server.vault}/note", server.ibid.write("a.md", "one\n")
    attributes = {"user.tags": b"red\0blue", "user.empty": b""}
    try:
        for name, value in attributes.items():
            os.setxattr(file, name, value)
    except OSError:
        pytest.skip("this file system has no extended attributes")
    server.put(url, {"text": "two\n", "hash": server.get(url, path="a.md")["hash"]}, path="a.md")
    assert file.read_text() == "two\n"
    assert {name: os.getxattr(file, name) for name in attributes} == attributes


def test_a_vault_is_forgotten_and_indexed_again_under_a_running_server(server):
    server.write("Oslo.md", "We take the night ferry.")
    server.ibid.run("vault", "forget", server.ibid.vault)
    server.ibid.run("index", "--keyword-only")
    server.ibid.write("Bergen.md", "A ferry again.")
    eventually(lambda: server.get("state")["vaults"] and len(found(server, "ferry")) == 2)
    assert len(server.ibid.paths("ferry", "--keyword-only")) == 2


def test_paths_stay_inside_what_the_vault_shows(server):
    ibid, url = server.ibid, f"vaults/{server.vault}/note"
    outside = ibid.vault.parent / "outside.md"
    outside.write_text("outside")
    kept_out = [".obsidian/app.md", "private/a.md", "sub/draft.md", "credentials.json"]
    kept_out += ["node_modules/a/readme.md"]
    for path in kept_out:
        ibid.write(path, "kept out")
    ibid.write(".ibidignore", "Private/\n")
    ibid.write("sub/.gitignore", "draft*\n")
    ibid.write("key.txt.d/a.txt", "-----BEGIN PRIVATE KEY-----\nx\n-----END PRIVATE KEY-----\n")
    links = {"out.md": outside, "up": outside.parent, "in.md": "private/a.md"}
    for name, target in (links | {"broken.md": outside.with_name("none.md")}).items():
        (ibid.vault / name).symlink_to(target)
    ways_out = ["../outside.md", str(outside), "sub/../../outside.md", "sub//a.md", "", "a\0.md"]
    for path in [
        *kept_out,
        *ways_out,
        "out.md",
        "up/outside.md",
        "up/new.md",
        "in.md",
        "broken.md",
    ]:
        server.get(url, path=path, status=400)
        server.put(url, {"text": "x", "hash": None}, path=path, status=400)
    server.get(url, path="key.txt.d/a.txt", status=400)
    server.get(url, path="none.md", status=404)
    assert sorted(file.name for file in outside.parent.glob("*.md")) == ["outside.md"]


def test_only_media_files_are_served_and_never_as_pages(server):
    picture = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'
    server.ibid.write("img/a b.SVG", picture)
    server.ibid.write("page.html", "<p>hello</p>")
    url = f"vaults/{server.vault}/file"
    with server.open("GET", f"/api/{url}?path=img/a%20b.SVG") as response:
        assert (response.read(), response.headers["Content-Type"]) == (picture, "image/svg+xml")
        assert "default-src 'none'; sandbox" in response.headers.get_all("Content-Security-Policy")
    server.get(url, path="page.html", status=400)
    server.get(url, path="../a.png", status=400)
    server.get(url, path="none.png", status=404)


def test_links_resolve_as_editors_do(server):
    decomposed = unicodedata.normalize("NFD", "People/José.md")
    paths = ["Plan.md", "work/Plan.md", "work/deep/Log.md", "home/Log.md", "Node.js.md", decomposed]
    paths += ["web/api/fetch/index.md", "api/fetch.md", "img/map.png", "resume.md", "résumé.md"]
    write_all(server, dict.fromkeys(paths, "text") | {"Ann.md": "---\naliases: [Boss]\n---\n"})
    expected = {
        "Plan": "work/Plan.md",
        "/Plan": "Plan.md",
        "../plan.MD": "Plan.md",
        "log": "work/deep/Log.md",
        "home/Log.md": "home/Log.md",
        "./Log": None,
        "../../Plan": None,
        "JOSÉ": decomposed,
        "Node.js": "Node.js.md",
        "boss": "Ann.md",
        "map.png": "img/map.png",
        "map": None,
        "resume": "resume.md",
        "résumé": "résumé.md",
        "../web/api/fetch/": "web/api/fetch/index.md",
        "/en-US/docs/Web/API/Fetch": "web/api/fetch/index.md",
        "Nothing": None,
    }
    body = {"from": "work/Notes.md", "targets": list(expected)}
    resolved = server.post(f"vaults/{server.vault}/resolve", body)["paths"]
    assert dict(zip(expected, resolved, strict=True)) == expected


def test_logseq_pages_are_linked_by_their_titles(server):
    server.ibid.write("logseq/config.edn", "{}")
    write_all(server, {"pages/work___plan%3F.md": "- text", "pages/a.md": "- see [[Work/Plan?]]"})
    links = server.get(f"vaults/{server.vault}/backlinks", path="pages/work___plan%3F.md")
    assert [block["path"] for block in links["backlinks"]] == ["pages/a.md"]


def test_backlinks_are_the_blocks_that_lead_here(server):
    notes = {
        "work/Plan.md": "---\naliases: [Roadmap]\n---\nSee [[Plan]].",
        "home/Plan.md": "Another.",
        "home/Shed.md": "The other [[Plan]].",
        "work/A.md": "Intro.\n\nBoth [[plan#Goals]] and [[Plan|this]].\n\n- [it](Plan.md)\n",
        "B.md": "By its alias, [[roadmap]], but not `[[work/Plan]]`.",
    }
    write_all(server, notes)
    url = f"vaults/{server.vault}/backlinks"
    links = server.get(url, path="work/Plan.md")
    assert [(b["path"], b["line"]) for b in links["backlinks"]] == [
        ("B.md", 1),
        ("work/A.md", 3),
        ("work/A.md", 5),
    ]
    assert (links["total"], links["backlinks"][0]["vault_id"]) == (3, server.vault)
    (server.ibid.vault / "B.md").unlink()
    write_all(server, {f"years/{n}.md": "[[Roadmap]]" for n in range(250)})
    links = server.get(url, path="work/Plan.md")
    assert (len(links["backlinks"]), links["total"]) == (200, 252)


def test_names_are_found_by_parts_and_initials(server):
    paths = ["Plan.md", "Planning poker.md", "Airplane.md", "plans/Other.md", "Tomás Ferreira.md"]
    write_all(server, dict.fromkeys(paths, "text") | {"x/index.md": "---\ntitle: Fetch API\n---\n"})

    def named(text, **options):
        return [note["path"] for note in server.get("names", q=text, **options)["notes"]]

    assert named("plan")[:2] == ["Plan.md", "Planning poker.md"]
    assert set(named("plan")[2:]) == {"Airplane.md", "plans/Other.md"}
    assert named("poker plan") == named("plpok") == ["Planning poker.md"]
    assert named("tomas") == ["Tomás Ferreira.md"]
    assert named("fetch") == ["x/index.md"]
    assert named("zzz") == []
    assert len(named("", limit=3)) == 3


def test_search_marks_words_and_covers_the_chosen_places(server, tmp_path):
    write_all(
        server, {"a/One.md": "🙂 The **walruses** sleep. 東京都の海", "b/Two.md": "A walrus."}
    )
    other = tmp_path / "other"
    other.mkdir()
    (other / "Three.md").write_text("One walrus.")
    other_id = server.post("vaults", {"root": str(other)})["id"]

    def marked(text, **options):
        hit = server.get("search", q=text, folder="a", **options)["hits"][0]
        units = hit["plain"].encode("utf-16-le")
        return [units[2 * start : 2 * end].decode("utf-16-le") for start, end in hit["marks"]]

    assert marked("walrus sleeping") == ["walruses", "sleep"]
    assert marked("sleep wal", typing=1) == ["walruses", "sleep"]
    assert marked("京都") == ["京都"]
    assert sorted(found(server, "walrus")) == ["Three.md", "a/One.md", "b/Two.md"]
    assert found(server, "walrus", vault=other_id) == ["Three.md"]
    assert len(found(server, "walrus", vault=[other_id, server.vault], limit=2)) == 2
    assert found(server, "") == []


def test_starters_come_from_the_notes(server):
    today = datetime.date.today()
    earlier = today.replace(year=today.year - 4)
    notes = {
        "Harbour.md": "Ask @ann and @all.\n\n## Costs\n- [ ] Book the crane\n",
        "People/Ann Lee.md": "Pilot.",
        "Prompts/Weekly review.md": "---\ntags: [p]\n---\nWhat changed this week?\n",
        f"{earlier}.md": "Rain.",
        f"{today}.md": "Sun.",
    }
    write_all(server, notes)
    starters = server.get(f"vaults/{server.vault}/starters")
    assert starters["questions"] == [
        "What is still open in Harbour?",
        "What has Ann Lee been involved in?",
        "What do my notes say about Ann Lee?",
    ]
    assert [(p["name"], p["text"]) for p in starters["prompts"]] == [
        ("Weekly review", "What changed this week?")
    ]
    assert [note["date"] for note in starters["on_this_day"]] == [str(earlier)]
    assert starters["random"] in notes
    about = server.get(f"vaults/{server.vault}/starters", path="Harbour.md")["questions"]
    assert "What does it say under “Costs”?" in about


def test_settings_are_shared_with_the_command_line(server):
    def value(name, **options):
        settings = server.get("settings", **options)["settings"]
        return next(setting["value"] for setting in settings if setting["name"] == name)

    server.put("settings/timeout", {"value": 20})
    server.put("settings/timeout", {"value": "30"}, vault=server.vault)
    assert (value("timeout"), value("timeout", vault=server.vault)) == ("20", "30")
    server.put("settings/timeout", {"value": None})
    assert value("timeout") == "300"
    server.put("settings/timeout", {"value": "soon"}, status=400)
    server.put("settings/colour", {"value": "red"}, status=400)
    with server.events("events") as events:
        assert next_event(events, "state")["ai"]
        server.ibid.run("config", "set", "ai", "off")
        next_event(events, "state", lambda state: not state["ai"])


def test_without_its_model_search_says_so_unless_ai_is_off(server):
    server.write("Plan.md", "walrus")
    eventually(lambda: "keyword only" in vault_state(server).get("notice", ""))
    assert "keyword only" in server.get("search", q="walrus")["notices"][0]
    server.put("settings/ai", {"value": "off"})
    eventually(lambda: "notice" not in vault_state(server))
    assert server.get("search", q="walrus")["notices"] == []
    assert "notices" not in server.ibid.json("search", "walrus")
    assert "notices" not in server.ibid.json("index")
    assert "turned off" in server.ibid.run("ask", "--model", "any", "why?", status=2).stderr


def test_ai_can_be_off_for_one_vault(server):
    server.put("settings/ai", {"value": "off"}, vault=server.vault)
    scope = {"kind": "vault", "vaults": [server.vault], "notes": []}
    chat = server.post("conversations", {"scope": scope})["id"]
    ask = {"question": "Why?", "scope": scope}
    assert "turned off" in server.post(f"conversations/{chat}/turns", ask, status=503)["error"]


def test_vectors_are_built_in_the_background_unless_paused(ibid):
    for number in range(40):
        ibid.write(f"Invoice {number}.md", f"Invoice {number} was paid by bank transfer.")
    ibid.write("Pet.md", "Our puppy chews every shoe in the house.")
    ibid.run("config", "set", "--vault", ibid.vault, "vectors", "paused")
    with Server(ibid, "--vault", ibid.vault) as server:
        eventually(lambda: "indexing" not in vault_state(server))
        assert vault_state(server)["paused"]
        assert found(server, "dog") == []
        with server.events("events") as events:
            assert not server.patch(f"vaults/{server.vault}", {"paused": False})["paused"]
            for what in ("Building vectors", None):
                next_event(
                    events,
                    "state",
                    lambda state, what=what: (
                        state["vaults"][0].get("indexing", {}).get("what") == what
                    ),
                )
        result = server.get("search", q="dog")
        assert (result["hits"][0]["path"], result["notices"]) == ("Pet.md", [])


def test_a_model_is_checked_before_it_is_chosen(server, scripted):
    assert "model" not in server.get("state")
    listed = server.get("models")
    assert listed["models"] == [] and listed["recommended"]["bytes"] > 0
    server.put("model", {"name": "no-such-model"}, status=404)
    chosen = {"name": f"{scripted.url}#scripted", "local": True}
    assert server.put("model", {"name": chosen["name"]})["model"] == chosen
    server.restart()
    eventually(lambda: server.get("state")["model"] == chosen)
    server.delete("models", name=scripted.url, status=400)
    server.ibid.run("config", "set", "chat-model", "removed-model")
    assert "removed-model" in server.get("state")["model"]["problem"]
    assert "model" not in server.put("model", {"name": None})


def test_a_failed_download_shows_until_it_is_dismissed(server):
    server.post("download", {"source": "some-model"})
    eventually(lambda: server.get("state")["download"].get("error"))
    server.delete("download")
    assert "download" not in server.get("state")
    server.post("download", {"source": " "}, status=400)


def test_a_download_can_be_stopped(ibid):
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        silent_hub.settimeout(20)
        ibid.env["HF_ENDPOINT"] = f"http://127.0.0.1:{silent_hub.getsockname()[1]}"
        ibid.env["IBID_MODELS"] = str(ibid.home / "models")
        with Server(ibid) as server:
            server.post("download", {"source": "someone/model"})
            with silent_hub.accept()[0]:
                assert server.get("state")["download"]["source"] == "someone/model"
                server.post("download", {"source": "someone/other"}, status=409)
                server.delete("download")
                assert "download" not in server.get("state")


def test_the_first_model_that_is_downloaded_is_used(ibid):
    with Server(ibid) as server:
        server.post("download", {"source": "HuggingFaceTB/SmolLM2-135M-Instruct"})
        with server.events("events") as events:
            state = next_event(
                events, "state", lambda now: "download" not in now or "error" in now["download"]
            )
        assert "download" not in state
        model = server.get("state")["model"]
        assert model["local"] and "problem" not in model
        in_use = [listed["name"] for listed in server.get("models")["models"] if listed["in_use"]]
        assert in_use == [model["name"]]


def test_the_body_of_a_logseq_page_starts_after_its_properties(server):
    write_all(server, {"page.md": "type:: feature\ntags:: a\n\n- text"})
    note = server.get(f"vaults/{server.vault}/note", path="page.md")
    assert note["text"][note["body_start"] :].strip() == "- text"
