"""From the end of a spoken sentence to its text, beside whisper.cpp's own command."""

import argparse
import array
import time
import wave
from collections.abc import Iterator
from statistics import median

from bench.process import run
from bench.programs import Ibid
from bench.report import Figure, speedup
from bench.workspace import MODELS, ROOT, WORK, Workspace

TITLE = "Dictation"

_MODEL = "openai/whisper-base"
_SENTENCE = "Summarise my notes from last week, and list the open tasks."
_RUNS = 3


def add_options(_: argparse.ArgumentParser) -> None:
    pass


def measure(workspace: Workspace, _: argparse.Namespace) -> Iterator[Figure]:
    with Ibid(workspace.program, ROOT / "demo", "dictation") as ibid:
        speech = WORK / "speech.wav"
        run(["espeak-ng", "-s", "150", "-w", speech, _SENTENCE])
        with wave.open(str(speech)) as file:
            rate = file.getframerate()
            samples = array.array("h", file.readframes(file.getnframes()))
        ibid.set("vectors", "paused")
        ibid.set("dictation-model", _MODEL)
        with ibid.serving() as app:
            app.post("dictation/model", {})
            wanted = app.get("dictation")["rate"]
            places = range(len(samples) * wanted // rate)
            sound = array.array("h", (samples[i * rate // wanted] for i in places)).tobytes()
            times = []
            for _run in range(_RUNS):
                start = time.perf_counter()
                text = app.post("dictation?language=en", sound)["text"]
                times.append(time.perf_counter() - start)
    model = MODELS / "speech" / _MODEL / "model.bin"
    peer = run([ROOT / "build/env/speech/bin/whisper-cli", "-t", "2", "-nt", "-m", model, speech])
    yield speedup(f"{len(samples) / rate:.1f} s of speech", median(times), peer.seconds, 2)
    yield Figure("heard as", text, peer.output.strip())
