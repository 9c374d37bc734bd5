"""How well search ranks, on public sets with relevance judgments."""

import argparse
from collections.abc import Iterator
from statistics import fmean, quantiles
from urllib.parse import quote

from bench import BenchError
from bench.judged import read_queries, write_notes
from bench.metrics import ndcg, recall
from bench.programs import Ibid, Search
from bench.report import Figure, duration, say, score
from bench.workspace import Workspace, make_once

TITLE = "Search quality"

_XQUAD = [f"xquad-{language}" for language in ("en", "de", "ru", "ar", "th", "zh")]
_SETS = ["scifact", *_XQUAD, "hotpotqa-100"]
_DEFAULT = "default search"
_KEYWORD = "keyword only"
_NOT_RERANKED = "without reranking"
_NDCG_TARGETS = {
    ("scifact", _DEFAULT): 0.75,
    **{(name, _DEFAULT): 0.95 for name in _XQUAD},
    **{(name, _KEYWORD): 0.92 for name in _XQUAD},
}
_RECALL_TARGETS = {("hotpotqa-100", _DEFAULT): 0.92}


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("quality")
    group.add_argument(
        "--sets",
        type=_choose_sets,
        metavar="A,B",
        help=f"any of {', '.join(_SETS)}; `xquad` is all its languages (default: all)",
    )
    group.add_argument(
        "--train",
        action="store_true",
        help="score scifact's train split, the only one to tune on, and by default nothing else",
    )
    modes = group.add_mutually_exclusive_group()
    modes.add_argument("--keyword-only", action="store_true", help="compute no vectors")
    modes.add_argument(
        "--compare-reranking", action="store_true", help="score search without the reranker too"
    )
    group.add_argument("--search-model", metavar="NAME", help="instead of ibid's default")
    group.add_argument(
        "--language", choices=["english", "many"], help="instead of ibid's choice for each vault"
    )


def _choose_sets(text: str) -> list[str]:
    chosen: list[str] = []
    for word in text.split(","):
        matches = [name for name in _SETS if word in (name, name.partition("-")[0])]
        if not matches:
            raise argparse.ArgumentTypeError(f"no set is named {word!r}")
        chosen += matches
    return chosen


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    for name in options.sets or (["scifact"] if options.train else _SETS):
        yield from _measure_set(workspace, options, name)


def _measure_set(workspace: Workspace, options: argparse.Namespace, name: str) -> Iterator[Figure]:
    split = f"{name}/train" if options.train and name == "scifact" else name
    corpus = workspace.data_file(f"judged/{name}/corpus.jsonl")
    queries = read_queries(
        workspace.data_file(f"judged/{split}/queries.jsonl"),
        workspace.data_file(f"judged/{split}/qrels.tsv"),
    )
    vault = make_once(f"vaults/{name}", lambda folder: write_notes(corpus, folder))
    # A home for each choice of settings: none leaks into a later run, and each keeps its vectors.
    settings = [value for value in (options.search_model, options.language) if value]
    home = quote("-".join([name, *settings]), safe="")

    with Ibid(workspace.program, vault, home) as ibid:
        if options.search_model:
            ibid.set_search_model(options.search_model)
        if options.language:
            ibid.set_language(options.language)
        say(f"quality: {split}, {len(queries):,} queries")
        ibid.update()
        texts = [query.text for query in queries]
        runs = {_KEYWORD: list(ibid.search_each(texts, keyword_only=True))}
        if not options.keyword_only:
            if options.compare_reranking:
                runs[_NOT_RERANKED] = _search_by_meaning(ibid, texts, rerank="off")
            runs[_DEFAULT] = _search_by_meaning(ibid, texts, rerank="on")
            if _rankings(runs[_DEFAULT]) == _rankings(runs[_KEYWORD]):
                raise BenchError(
                    f"default search ranked all of {split} as keyword search does, so no search "
                    "model was at work. See ibid's messages above, or pass --keyword-only."
                )

    for mode, searches in runs.items():
        label = ", ".join([split, mode, *settings])
        pairs = list(zip(_rankings(searches), (query.grades for query in queries), strict=True))
        target = _NDCG_TARGETS.get((split, mode))
        yield score(f"{label}: nDCG@10", fmean(ndcg(*pair, 10) for pair in pairs), target)
        target = _RECALL_TARGETS.get((split, mode))
        yield score(f"{label}: Recall@5", fmean(recall(*pair, 5) for pair in pairs), target)
        times = quantiles((search.seconds for search in searches), n=20, method="inclusive")
        yield Figure(f"{label}: p50 / p95", f"{duration(times[9])} / {duration(times[18])}")


def _search_by_meaning(ibid: Ibid, texts: list[str], rerank: str) -> list[Search]:
    ibid.set("rerank", rerank)
    ibid.index_with_vectors()
    return list(ibid.search_each(texts, keyword_only=False))


def _rankings(searches: list[Search]) -> list[list[str]]:
    # A note counts once, however often it is listed.
    return [list(dict.fromkeys(search.paths)) for search in searches]
