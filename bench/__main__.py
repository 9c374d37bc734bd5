"""The command line, and the registry of benchmarks."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from bench import (
    BenchError,
    app,
    chips,
    claims,
    contradictions,
    dictation,
    embedding,
    evidence,
    first_word,
    hybrid,
    quality,
    relay,
    requests,
    scale,
    speed,
    summaries,
    tools,
    topics,
    vault_queries,
)
from bench.report import Figure, hardware, table
from bench.workspace import ROOT, Workspace


@dataclass(frozen=True)
class Benchmark:
    title: str
    measure: Callable[[Workspace, argparse.Namespace], Iterable[Figure]]
    add_options: Callable[[argparse.ArgumentParser], None]


# To add figures, write a module with these three names and list it here.
BENCHMARKS = {
    "speed": Benchmark(speed.TITLE, speed.measure, speed.add_options),
    "scale": Benchmark(scale.TITLE, scale.measure, scale.add_options),
    "quality": Benchmark(quality.TITLE, quality.measure, quality.add_options),
    "evidence": Benchmark(evidence.TITLE, evidence.measure, evidence.add_options),
    "claims": Benchmark(claims.TITLE, claims.measure, claims.add_options),
    "contradictions": Benchmark(
        contradictions.TITLE, contradictions.measure, contradictions.add_options
    ),
    "hybrid": Benchmark(hybrid.TITLE, hybrid.measure, hybrid.add_options),
    "embedding": Benchmark(embedding.TITLE, embedding.measure, embedding.add_options),
    "first-word": Benchmark(first_word.TITLE, first_word.measure, first_word.add_options),
    "relay": Benchmark(relay.TITLE, relay.measure, relay.add_options),
    "dictation": Benchmark(dictation.TITLE, dictation.measure, dictation.add_options),
    "tools": Benchmark(tools.TITLE, tools.measure, tools.add_options),
    "summaries": Benchmark(summaries.TITLE, summaries.measure, summaries.add_options),
    "topics": Benchmark(topics.TITLE, topics.measure, topics.add_options),
    "queries": Benchmark(vault_queries.TITLE, vault_queries.measure, vault_queries.add_options),
    "chips": Benchmark(chips.TITLE, chips.measure, chips.add_options),
    "requests": Benchmark(requests.TITLE, requests.measure, requests.add_options),
    "app": Benchmark(app.TITLE, app.measure, app.add_options),
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Prints ibid's figures as Markdown tables. Vaults, indexes and the peer are "
        "kept in build/bench, which is safe to delete.",
    )
    parser.add_argument(
        "names",
        nargs="*",
        choices=list(BENCHMARKS),
        metavar="NAME",
        help=f"any of {', '.join(BENCHMARKS)} (default: all)",
    )
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        default=Path(os.environ.get("IBID_TEST_DATA") or ROOT.parent / "shared/data"),
        help="the folder that holds vaults/ and judged/ (default: $IBID_TEST_DATA, "
        "else ../shared/data)",
    )
    parser.add_argument(
        "--program",
        type=Path,
        metavar="FILE",
        default=ROOT / "build/bin/ibid",
        help="the build to measure (default: build/bin/ibid)",
    )
    parser.add_argument("--seed", type=int, default=1, help="draws the timed queries (default: 1)")
    for benchmark in BENCHMARKS.values():
        benchmark.add_options(parser)
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    try:
        workspace = Workspace(options.data.resolve(), options.program.resolve())
        print(f"Hardware: {hardware()}.", flush=True)
        for name in options.names or BENCHMARKS:
            benchmark = BENCHMARKS[name]
            figures = list(benchmark.measure(workspace, options))
            print(f"\n## {benchmark.title}\n\n{table(figures)}", flush=True)
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
