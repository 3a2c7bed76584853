"""How fast the page's server answers a slider and a keystroke, beside other work too; and a 20-client soak.

It starts `styleeq serve` on a free loopback port, talks to nothing else, and stops it. Times are whole HTTP
round trips, without the browser's drawing; the server remembers no answers.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle, product
from typing import Any

import psutil

from fairseq_styleeq.controls.counting import count_words
from fairseq_styleeq.text.tokens import words

# Each has 25 words.
SENTENCES = (
    "I didn't know why he had come to the house, but his face scared me, so I tried to leave the "
    "room without a word.",
    "The ship had been drifting for a week when the captain finally told us that the engines "
    "couldn't be repaired and that nobody was coming.",
    "If we want to understand what a person really believes, we should look at what she does, and not "
    "only at what she tells us.",
)
STYLES = ("gothic", "philosophy", "scifi")
SLIDERS = ("conjunction", "determiner", "helper_verb", "negation", "simple_preposition", "punctuation")
CLIENTS = 20
SOAK_SECONDS = 60
DOCUMENT_SENTENCES = 300
CHAPTER_WORDS = 5000
CHAPTER_TRIALS = 20
_TIMEOUT_SECONDS = 300

Question = tuple[str, dict[str, Any] | None]


class Client:
    """One kept-alive connection, as a browser has."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=_TIMEOUT_SECONDS)

    def ask(self, question: Question) -> bytes:
        route, body = question
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        path = route if route.startswith("/") else f"/api/{route}"
        self._connection.request(method, path, content, {"Content-Type": "application/json"})
        response = self._connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise HTTPException(f"{response.status}: {answer.decode()}")
        return answer

    def seconds_for(self, question: Question) -> float:
        began = time.perf_counter()
        self.ask(question)
        return time.perf_counter() - began

    def close(self) -> None:
        self._connection.close()


def measure(*, soak_seconds: float = SOAK_SECONDS) -> dict[str, Any]:
    """All the figures. Times are in milliseconds and memory in MB."""
    load = psutil.getloadavg()[0]
    with _server() as (port, process):
        with closing(Client(port)) as client:
            client.ask(("parser", None))  # as the page does when it opens
            sliders = {mode: _alone(client, process, _moves(mode)) for mode in ("faithful", "free")}
            chapters = {mode: _in_a_chapter(client, mode) for mode in ("rewrite", "faithful")}
        return {
            "cores": os.cpu_count(),
            "load_before": round(load, 1),
            "slider": sliders["faithful"],
            "slider_in_free_mode": sliders["free"],
            "in_a_chapter": chapters,
            "slider_beside_a_document": _beside_a_document(port),
            "soak": _soak(port, process, soak_seconds),
        }


def measure_chapter(mode: str) -> dict[str, Any]:
    """Only the figures for a chapter, in one mode."""
    with _server() as (port, _), closing(Client(port)) as client:
        return _in_a_chapter(client, mode)


@contextmanager
def _server() -> Iterator[tuple[int, psutil.Process]]:
    command = [sys.executable, "-m", "fairseq_styleeq", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline() if server.stdout else ""
            if not address:
                raise SystemExit("the server did not start")
            yield int(address.strip("/\n").rpartition(":")[2]), psutil.Process(server.pid)
        finally:
            server.terminate()


def _moves(mode: str) -> list[Question]:
    """Each slider one step up and one step down, on each sentence in each style."""
    moves: list[Question] = []
    for text, style, name, step in product(SENTENCES, STYLES, SLIDERS, (1, -1)):
        count = count_words(words(text))[name] + step
        if count >= 0:
            options = {"to": style, "mode": mode, "counts": {name: count}, "lines": True, "choices": True}
            moves.append(("transfer", {"text": text, **options}))
    return moves


def _alone(client: Client, process: psutil.Process, moves: Sequence[Question]) -> dict[str, float]:
    """The server's mean processor time says what a move costs even when the machine is busy."""
    before = sum(process.cpu_times()[:2])
    times = [client.seconds_for(move) for move in moves]
    spent = sum(process.cpu_times()[:2]) - before
    return {**_percentiles(times), "mean_cpu": round(1000 * spent / len(moves), 1)}


def _in_a_chapter(client: Client, mode: str) -> dict[str, Any]:
    """What the page sends for a keystroke and a slider, against the same sentence rewritten by itself."""
    paragraph = " ".join(SENTENCES)
    paragraphs = [f"Day {day} came. {paragraph}" for day in range(CHAPTER_WORDS // len(paragraph.split()))]
    options = {"to": "gothic", "mode": mode, "choices": True}
    known = json.loads(client.ask(("/page/split", {"text": "\n\n".join(paragraphs)})))["order"]
    times = defaultdict[str, list[float]](list)
    for trial in range(CHAPTER_TRIALS + 1):
        place, number = trial * len(paragraphs) // (CHAPTER_TRIALS + 1), trial % len(SENTENCES)
        sentence = f"{SENTENCES[number][:-1]}!"
        paragraphs[place] = paragraphs[place].replace(SENTENCES[number], sentence)
        began = time.perf_counter()
        split = json.loads(client.ask(("/page/split", {"text": "\n\n".join(paragraphs), "known": known})))
        times["split"].append(time.perf_counter() - began)
        known = split["order"]
        excerpts = [{"context": split["paragraphs"][known[place]]["context"], "numbers": [number + 1]}]
        moved = options | {"counts": {"conjunction": count_words(words(sentence))["conjunction"] + 1}}
        client.ask(
            ("transfer", {"text": sentence, **moved})
        )  # or the first to be timed would fill the caches
        questions: dict[str, Question] = {
            "sentence": ("transfer", {"text": sentence, **options}),
            "typed_sentence": ("/page/sentences", {"excerpts": excerpts, **options}),
            "sentence_with_count": ("transfer", {"text": sentence, **moved}),
            "slider": ("/page/sentences", {"excerpts": excerpts, **moved}),
        }
        for name, question in questions.items():
            times[name].append(client.seconds_for(question))
        times["keystroke"].append(times["split"][-1] + times["typed_sentence"][-1])
    medians = {name: _percentiles(seconds[1:])["median"] for name, seconds in times.items()}
    return {
        "words": len(" ".join(paragraphs).split()),
        "medians": medians,
        "keystroke_to_sentence": round(medians["keystroke"] / medians["sentence"], 2),
        "slider_to_sentence": round(medians["slider"] / medians["sentence"], 2),
        "slider_to_sentence_with_count": round(medians["slider"] / medians["sentence_with_count"], 2),
    }


def _beside_a_document(port: int) -> dict[str, Any]:
    """Ten slider moves a second, for as long as another client's document takes."""
    text = "\n\n".join([" ".join(SENTENCES)] * (DOCUMENT_SENTENCES // len(SENTENCES)))
    moves, times = cycle(_moves("faithful")), list[float]()
    with ThreadPoolExecutor(1) as pool, closing(Client(port)) as reader, closing(Client(port)) as slider:
        document = pool.submit(
            reader.seconds_for,
            ("transfer", {"text": text, "to": "gothic", "mode": "faithful", "choices": True}),
        )
        while len(times) < 2 or not document.done():
            times.append(slider.seconds_for(next(moves)))
            time.sleep(0.1)
    return {
        **_percentiles(times),
        "document_words": len(text.split()),
        "document_seconds": round(document.result(), 1),
    }


def _soak(port: int, process: psutil.Process, seconds: float) -> dict[str, Any]:
    """Clients that never pause, each checking every answer against the one that a lone client got."""
    questions = [*_moves("faithful")[::3], *_moves("free")[::9], *_other_questions()]
    with closing(Client(port)) as lone:
        expected = [lone.ask(question) for question in questions]
    deadline = time.monotonic() + seconds

    def work(seed: int) -> list[str]:
        chance, outcomes = random.Random(seed), []
        with closing(Client(port)) as client:
            while time.monotonic() < deadline:
                index = chance.randrange(len(questions))
                try:
                    outcomes.append(
                        "same" if client.ask(questions[index]) == expected[index] else "different"
                    )
                except (OSError, HTTPException):
                    outcomes.append("error")
                    client.close()
        return outcomes

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(work, seed) for seed in range(CLIENTS)]
        memory = []
        for _ in range(6):
            time.sleep(seconds / 6)
            memory.append(round(process.memory_info().rss / 1e6, 1))
    outcomes = [outcome for client in clients for outcome in client.result()]
    return {
        "clients": CLIENTS,
        "seconds": seconds,
        "requests": len(outcomes),
        "errors": outcomes.count("error"),
        "different_answers": outcomes.count("different"),
        "memory_at_each_sixth": memory,
    }


def _other_questions() -> list[Question]:
    """One of each other thing that the page asks."""
    first, passage = SENTENCES[0], " ".join(SENTENCES)
    edits = [{"index": 1, "counts": {"conjunction": 2}}]
    return [
        ("catalogue", None),
        ("transfer", {"text": passage, "to": "gothic", "mode": "faithful", "choices": True}),
        ("transfer", {"text": first, "to": "kjv", "mode": "faithful"}),
        ("transfer", {"text": first, "to": "philosophy", "mode": "faithful", "n_best": 5, "choices": True}),
        ("controls", {"text": first, "parse": True}),
        ("compose", {"content": ["stranger", "opened", "door", "."], "style": "gothic"}),
        ("command", {"text": passage, "to": "scifi", "mode": "faithful", "edits": edits}),
    ]


def _percentiles(seconds: Sequence[float]) -> dict[str, float]:
    cuts = statistics.quantiles(seconds, n=20, method="inclusive")
    return {"moves": len(seconds), "median": round(1000 * cuts[9], 1), "p95": round(1000 * cuts[18], 1)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soak-seconds", type=float, default=SOAK_SECONDS, help="default: %(default)s")
    parser.add_argument("--chapter", metavar="MODE", help="measure only a chapter, in this mode")
    args = parser.parse_args()
    figures = measure_chapter(args.chapter) if args.chapter else measure(soak_seconds=args.soak_seconds)
    print(json.dumps(figures, indent=2))
