"""Real speech from espeak-ng, heard by the real whisper.cpp."""

import array
import concurrent.futures
import json
import re
import shutil
import subprocess

import pytest
from running_server import Server

RATE = 16000
WAVE_HEADER = 44
ESPEAK_RATE = 22050


def spoken(text):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")
    wave = subprocess.check_output(["espeak-ng", "-s", "150", "--stdout", text])
    samples = array.array("h", wave[WAVE_HEADER:])
    count = len(samples) * RATE // ESPEAK_RATE
    return array.array("h", (samples[i * ESPEAK_RATE // RATE] for i in range(count))).tobytes()


def dictate(server, sound, language="en-GB", status=200):
    with server.open("POST", f"/api/dictation?language={language}", sound) as response:
        answer = json.load(response)
    assert response.status == status, answer
    return answer.get("text", answer.get("error"))


@pytest.fixture
def listening(ibid):
    ibid.run("config", "set", "dictation-model", "openai/whisper-tiny")
    with Server(ibid) as server:
        server.post("dictation/model")
        yield server


def test_speech_becomes_text_and_silence_nothing(listening):
    silence = bytes(RATE * 2 * 20)
    speech = spoken("Who owns the billing service, and when is the next meeting?")
    text = dictate(listening, silence + speech + silence)
    assert re.fullmatch(r"(?i)who .* service.* next meeting\W?", text)
    assert dictate(listening, silence) == ""
    assert dictate(listening, b"") == ""
    assert listening.get("conversations")["conversations"] == []


def test_bad_sound_and_languages_are_named(listening):
    assert "16-bit" in dictate(listening, b"abc", status=400)
    assert "5 minutes" in dictate(listening, bytes(RATE * 2 * 301), status=413)
    assert 'language "xx"' in dictate(listening, spoken("Hello"), "xx", status=400)


def test_it_can_be_stopped(listening):
    sound = spoken("This goes on for a long time. " * 40)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        heard = pool.submit(dictate, listening, sound, status=503)
        while not concurrent.futures.wait([heard], timeout=0.2).done:
            listening.delete("dictation")
        assert "stopped" in heard.result()


def test_without_the_model_it_says_so(server, tmp_path):
    assert server.get("dictation")["ready"] is False
    assert "not installed" in dictate(server, b"", status=404)
    assert "IBID_OFFLINE" in server.post("dictation/model", status=503)["error"]
    (tmp_path / "model.bin").write_text("no model")
    server.put("settings/dictation-model", {"value": str(tmp_path / "model.bin")})
    assert "dictation failed" in dictate(server, spoken("Hello"), status=500)
