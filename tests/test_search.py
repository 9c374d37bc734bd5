import json
import shutil
import time
from pathlib import Path

import pytest
from conftest import MODELS, ROOT

KEYWORD = "--keyword-only"


def assert_exact(hit, key="text"):
    content = (Path(hit["vault"]) / hit["path"]).read_bytes()
    assert content[hit["start"] : hit["end"]].decode() == hit[key]
    assert content[: hit["start"]].count(b"\n") + 1 == hit["line"]


@pytest.mark.parametrize(
    "content",
    [
        "# Pond\n\nCafé first.\n\n## Birds\n\nThe heron nests here.\n",
        "\ufeff---\r\ntags: [a]\r\n---\r\n# Pond\r\n\r\nThe heron 🙂 nests here.\r\n",
    ],
)
def test_a_hit_is_the_bytes_of_the_file(ibid, content):
    ibid.write("100% #1 🙂/a b.md", content)
    [hit] = ibid.json("search", KEYWORD, "heron")["hits"]
    assert "heron" in hit["text"]
    assert_exact(hit)


def test_other_formats_and_encodings_are_searched(ibid):
    ibid.write("a.html", "<script>egret()</script><p>The <b>heron</b> &amp; the pond</p>")
    ibid.write("b.txt", "The heron of the café".encode("utf-16"))
    ibid.write("c.py", "def count_heron_nests():\n    return 3\n")
    hits = {hit["path"]: hit for hit in ibid.json("search", KEYWORD, "heron")["hits"]}
    assert hits["a.html"]["plain"] == "The heron & the pond"
    assert "café" in hits["b.txt"]["text"]
    assert_exact(hits["a.html"])
    assert_exact(hits["c.py"])
    assert ibid.paths("egret", KEYWORD) == []


@pytest.mark.parametrize("name", ["kepano", "tasks-demo", "logseq-docs", "foam-docs"])
def test_hits_in_real_vaults_are_exact(ibid, real_vault, name):
    options = ("--vault", real_vault(name), "--limit", 500, KEYWORD)
    hits = ibid.json("search", *options, "note task page 2023 link tags")["hits"]
    assert len(hits) > 20
    for hit in hits:
        assert_exact(hit)


def test_meaning_finds_what_shares_no_word(ibid):
    ibid.write("a.md", "The mechanic replaced the brake pads and changed the oil.")
    ibid.write("b.md", "Knead the dough, let it rise overnight and bake it hot.")
    assert ibid.paths("car repair", KEYWORD) == []
    assert ibid.paths("car repair") == ["a.md"]


def test_a_question_is_reranked_unless_that_is_off(ibid):
    ibid.write("a.md", "We talked about when the night ferry leaves, and did not find out.")
    ibid.write("b.md", "We talked about it: the night ferry leaves at 23:40.")
    question = "When does the night ferry leave?"
    best, other = ibid.json("search", question)["hits"]
    assert best["path"] == "b.md"
    assert best["relevance"] > other["relevance"]
    assert "relevance" not in ibid.json("search", KEYWORD, question)["hits"][0]
    ibid.run("config", "set", "rerank", "off")
    assert "relevance" not in ibid.json("search", question)["hits"][0]


def test_without_the_reranker_search_works_as_before(ibid, tmp_path):
    ibid.write("a.md", "The mechanic replaced the brake pads and changed the oil.")
    ibid.run("index")
    for model in (MODELS / "search").glob("all-MiniLM-L6-v2-*/"):
        shutil.copytree(model, tmp_path / "models/search" / model.name)
    ibid.env |= {"IBID_MODELS": str(tmp_path / "models"), "IBID_OFFLINE": "1"}
    result = ibid.json("search", "Who repaired my car?")
    assert [hit["path"] for hit in result["hits"]] == ["a.md"]
    assert "notices" not in result


def test_a_hit_that_a_hop_reached_says_from_where(ibid):
    ibid.write("Billing.md", "The billing service belongs to [[Ada]].")
    ibid.write("Ada.md", "Plays the cello.")
    question = "Which instrument has the owner of the billing service?"
    assert ibid.json("search", KEYWORD, question)["hits"][1]["via"] == "Billing.md"
    assert "by way of Billing.md" in ibid.run("search", KEYWORD, question).stdout


def test_the_language_fits_the_vault_and_can_be_set(ibid):
    ibid.write("a.md", "Механик заменил тормозные колодки и поменял масло в двигателе.")
    ibid.write("b.md", "Der Teig ruht über Nacht und wird dann in dem heißen Ofen gebacken.")
    assert ibid.json("status")["language"] == "many"
    assert ibid.paths("car repair")[0] == "a.md"
    assert ibid.paths("baking bread")[0] == "b.md"
    ibid.run("config", "set", "language", "english", "--vault", ".")
    assert ibid.json("status")["language"] == "english"


def test_without_the_search_model_keywords_work_and_say_so(ibid):
    ibid.without_models().write("a.md", "The heron nests here.")
    result = ibid.run("search", "--json", "heron")
    assert json.loads(result.stdout)["hits"][0]["path"] == "a.md"
    assert "keyword only" in result.stderr
    assert "keyword only" in ibid.run("index").stderr
    assert ibid.run("search", KEYWORD, "heron").stderr == ""


def test_a_backlog_is_not_waited_for_but_worked_off(ibid):
    shutil.copytree(ROOT / "demo", ibid.vault, dirs_exist_ok=True)
    first = ibid.json("search", "billing database")
    assert first["hits"]
    assert first["vectors"]["embedded"] == 0
    deadline = time.monotonic() + 120
    while (vectors := ibid.json("status")["vectors"])["embedded"] < vectors["passages"]:
        if "battery" in ibid.run("status").stdout:
            pytest.skip("background work is paused on battery")
        assert time.monotonic() < deadline
        time.sleep(0.2)
    assert "notices" not in ibid.json("search", "billing database")


def test_the_vault_defaults_to_the_registered_one_around_here(ibid, tmp_path):
    ibid.write("sub/a.md", "heron")
    ibid.run("index", KEYWORD)
    hits = ibid.json("search", KEYWORD, "heron", cwd=ibid.vault / "sub")["hits"]
    assert hits[0]["path"] == "sub/a.md"
    ibid.run("vault", "forget", ibid.vault)
    assert not list(ibid.home.glob("indexes/*"))
    ibid.env["HOME"] = str(tmp_path)
    for folder in (tmp_path, "/"):
        assert "--vault" in ibid.run("search", "heron", cwd=folder, status=2).stderr


def test_exit_statuses(ibid):
    ibid.write("a.md", "heron pond")
    assert ibid.json("search", KEYWORD, "heron", "-pond")["hits"] == []
    assert ibid.json("search", KEYWORD, "--", "--heron")["hits"]
    for wrong in (["search"], ["search", "--jsno", "a"], ["search", "--limit", "0", "a"], ["x"]):
        ibid.run(*wrong, status=2)
    ibid.run("config", "set", "language", "klingon", status=2)
    ibid.run("search", "--vault", "missing", "a", status=1)
    assert "20 kB" in ibid.run("search", "a" * 30_000, status=1).stderr


def test_a_note_cannot_drive_the_terminal(ibid):
    ibid.write("a.md", "A long enough line on the heron \x1b]0;title\x1b[2J and its pond.")
    shown = ibid.run("search", KEYWORD, "heron").stdout
    assert "heron" in shown
    assert "\x1b" not in shown


def test_status_and_inspect_show_what_was_read(ibid):
    demo = ("--vault", ROOT / "demo")
    status = ibid.json("status", *demo)
    assert status["language"] == "english"
    assert "service" in [kind["name"] for kind in status["note_types"]]
    priya = next(person for person in status["people"] if person["name"] == "Priya Raman")
    assert len(priya["spellings"]) > 1
    assert ibid.json("inspect", *demo, priya["path"])["title"] == "Priya Raman"


def test_doctor_names_what_is_wrong(ibid):
    assert "fault" not in ibid.run("doctor").stdout
    ibid.run("config", "set", "chat-model", "no-such-model")
    assert "no-such-model" in ibid.run("doctor", status=1).stdout
