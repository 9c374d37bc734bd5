import json

import pytest

DOCUMENTS = {
    "../up": ("Herons", "The heron wades in the shallows."),
    ".env": ("Otters", "The otter swims past the heron and the heron's nest."),
    7: ("Bread", "A long rise gives flavour."),
}
QUERIES = {"q1": "otter", "q2": "heron wades", "q3": "zeppelin", "unjudged": "bread"}
QRELS = "query-id\tcorpus-id\tscore\nq1\t.env\t1\nq2\t.env\t2\nq2\t7\t1\nq2\t../up\t0\nq3\t7\t1\n"


@pytest.fixture
def judged(tmp_path):
    folder = tmp_path / "set"
    (folder / "qrels").mkdir(parents=True)
    rows = [{"_id": key, "title": title, "text": text} for key, (title, text) in DOCUMENTS.items()]
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, rows)))
    queries = [json.dumps({"_id": key, "text": text}) for key, text in QUERIES.items()]
    (folder / "queries.jsonl").write_text("\n".join(queries))
    (folder / "qrels/test.tsv").write_text(QRELS)
    return folder


def measures(ibid, *arguments):
    scores = ibid.without_models().json("eval", "--keyword-only", *arguments)
    del scores["median_ms"]
    return scores


def test_a_judged_set_is_scored_and_leaves_no_vault_behind(ibid, judged):
    # q1 is right at once, q2 has one of two at the second place, and q3 finds nothing.
    second = (2 / 1.5849625) / (2 + 1 / 1.5849625)
    assert measures(ibid, judged) == {
        "questions": 3,
        "notes": 3,
        "ndcg@10": pytest.approx((1 + second) / 3),
        "recall@5": 0.5,
        "recall@10": 0.5,
        "mrr@10": 0.5,
        "missed": ["zeppelin"],
    }
    assert ibid.run("vault", "list").stdout == ""
    assert len(list(judged.rglob("*"))) == 4


def test_a_set_saved_on_windows_scores_the_same(ibid, judged):
    clean = measures(ibid, judged)
    for file in judged.rglob("*.*"):
        file.write_text(file.read_text() + "\n\n", encoding="utf-8-sig", newline="\r\n")
    assert measures(ibid, judged) == clean


def test_a_broken_set_is_refused_with_the_cause(ibid, judged):
    ibid.without_models()
    assert "qrels/dev.tsv" in ibid.run("eval", "--split", "dev", judged, status=1).stderr
    with (judged / "corpus.jsonl").open("a") as corpus:
        corpus.write('\n{"_id": "x"')
    assert "line 4 of" in ibid.run("eval", judged, status=2).stderr


def test_past_questions_are_scored_by_the_notes_that_they_cited(ibid):
    ibid.without_models().write("a.md", "The soak test runs for 36 hours.")
    ibid.write("Bread.md", "The point of a long rise is flavour.")
    assert "no saved answer" in ibid.run("eval", status=1).stderr
    ibid.run("chat", input="How many hours does the soak test run?\nand why?\n")
    assert measures(ibid).items() >= {"questions": 1, "ndcg@10": 1.0}.items()
    ibid.write("a.md", "Nothing here now.")
    assert measures(ibid)["missed"] == ["How many hours does the soak test run?"]
