"""Keeps the demo vault and its questions in step.

demo_questions.jsonl is model-labelled. Its first 30 questions use their note's own words, the next
30 are paraphrased, and the last 40, whose `path` is null, have no answer in the vault.
"""

import json
import re
import unittest

from bench.workspace import ROOT

DEMO = ROOT / "demo"
LINK = re.compile(r"\[\[([^\]|#\\]*)(?:#([^\]|\\]+))?")


class DemoTest(unittest.TestCase):
    def test_each_answer_is_in_its_note(self) -> None:
        lines = (ROOT / "bench/demo_questions.jsonl").read_text(encoding="utf-8").splitlines()
        answerable = [row for row in map(json.loads, lines) if row["path"]]
        self.assertEqual((len(answerable), len(lines)), (60, 100))
        for row in answerable:
            with self.subTest(row["question"]):
                self.assertIn(row["answer"], (DEMO / row["path"]).read_text(encoding="utf-8"))

    def test_links_lead_to_notes_headings_and_blocks(self) -> None:
        files = {
            path.name.removesuffix(".md"): path.read_text(encoding="utf-8")
            for path in DEMO.rglob("*")
            if path.is_file() and not path.name.startswith(".")
        }
        for name, text in files.items():
            for target, part in LINK.findall(text):
                with self.subTest(note=name, target=target, part=part):
                    self.assertIn(target or name, files.keys())
                    if part:
                        before = " " if part.startswith("^") else "^#+ "
                        self.assertRegex(files[target or name], f"(?m){before}{re.escape(part)}$")
