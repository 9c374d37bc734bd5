"""Checks the measuring itself. Nothing here is timed."""

import math
import sys
import tempfile
import unittest
from pathlib import Path

from bench import BenchError
from bench.judged import JudgedQuery, read_queries, write_notes
from bench.metrics import ndcg, percentile, recall
from bench.process import run
from bench.programs import Search, require_hits
from bench.queries import draw_queries
from bench.report import score, speedup, table
from bench.scale import write_copies
from bench.workspace import ROOT, Workspace


class MetricsTest(unittest.TestCase):
    def test_ndcg_discounts_by_rank_and_stops_at_the_depth(self) -> None:
        self.assertEqual(ndcg(["a", "b"], {"a": 2, "b": 1}, 10), 1)
        self.assertEqual(ndcg(["x", "y", "a"], {"a": 1}, 10), 0.5)
        self.assertEqual(ndcg(["x", "y", "a"], {"a": 1}, 2), 0)
        self.assertAlmostEqual(ndcg(["a"], {"a": 1, "b": 1}, 10), 1 / (1 + 1 / math.log2(3)))

    def test_recall_is_the_share_of_relevant_notes_found(self) -> None:
        self.assertEqual(recall(["a", "x", "b"], {"a": 1, "b": 1}, 2), 0.5)
        self.assertEqual(recall([], {"a": 1}, 5), 0)

    def test_percentile_is_by_nearest_rank(self) -> None:
        self.assertEqual(percentile(range(20, 0, -1), 95), 19)
        self.assertEqual(percentile([7], 50), 7)


class ReportTest(unittest.TestCase):
    def test_a_target_is_judged_before_rounding(self) -> None:
        self.assertTrue(speedup("", 1, 8, 8).met)
        self.assertFalse(speedup("", 1, 7.99, 8).met)
        self.assertFalse(score("", 0.71999, 0.72).met)

    def test_empty_columns_are_left_out(self) -> None:
        self.assertEqual(table([score("a", 0.5)]), "| figure | ibid |\n|---|---|\n| a | 0.5000 |")

    def test_times_of_searches_that_find_nothing_are_refused(self) -> None:
        with self.assertRaisesRegex(BenchError, "only 0 of 1"):
            require_hits("ibid", [Search(0.1, [])])


class ProcessTest(unittest.TestCase):
    def test_peak_memory_is_in_bytes(self) -> None:
        result = run([sys.executable, "-c", "print(len(b'x' * 100_000_000))"])
        self.assertEqual(result.output, "100000000\n")
        self.assertTrue(100e6 < result.peak_bytes < 1000e6)

    def test_a_failure_carries_the_message(self) -> None:
        with self.assertRaisesRegex(BenchError, "status 1\nno index"):
            run([sys.executable, "-c", "raise SystemExit('no index')"])


class DataTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def test_missing_data_says_what_to_do(self) -> None:
        with self.assertRaisesRegex(BenchError, "--data or IBID_TEST_DATA"):
            Workspace(self.folder / "absent", Path(sys.executable))

    def test_judgments_name_the_notes_that_are_written(self) -> None:
        write_notes(self.write("corpus", '{"_id": "d", "title": "T", "text": "x"}\n'), self.folder)
        queries = self.write("queries", '{"_id": "1", "text": "a"}\n{"_id": "2", "text": "b"}\n')
        qrels = self.write("qrels", "query-id\tcorpus-id\tscore\n1\td\t1\n2\td\t0\n")
        self.assertEqual(read_queries(queries, qrels), [JudgedQuery("a", {"d.md": 1})])
        self.assertEqual((self.folder / "d.md").read_text(), "# T\n\nx\n")

    def test_copies_differ(self) -> None:
        write_copies(self.write("source/a.md", "text").parent, self.folder / "copies", 3)
        self.assertEqual(len({p.read_text() for p in self.folder.glob("copies/*/a.md")}), 3)

    def test_queries_differ_and_follow_the_seed(self) -> None:
        queries = draw_queries(ROOT / "demo", 10, seed=1)
        self.assertEqual(len(set(queries)), 10)
        self.assertEqual(queries, draw_queries(ROOT / "demo", 10, seed=1))
        self.assertNotEqual(queries, draw_queries(ROOT / "demo", 10, seed=2))
