"""Thirty visitors train on karate at once, over loopback, while clicking about.

Each has a real Streamlit session, and then asks what the player would.
"""

import json
import re
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

import gnn_viz as gv
from benchmarks.report import milliseconds, table
from gnn_viz.ui.housekeeping import SECONDS_BETWEEN_COLLECTIONS
from gnn_viz.views.encoding import encode
from gnn_viz.views.scenes.curves import curves
from tools.driver import serving

VISITORS, ROUNDS, GRACE_SECONDS, CLICK_SECONDS = 30, 50, 3, 0.5
DRAWN = ("predicted", "linear", "coloured", "scores", "inside")


class Student:
    def __init__(self, url: str, seed: int) -> None:
        self.url, self.seed, self.epoch = url, seed, 0
        self.socket = connect(
            f"ws{url[4:]}/_stcore/stream", subprotocols=["streamlit"], max_size=None
        ).__enter__()
        self.open("train")

    def open(self, page: str) -> None:
        message = BackMsg()
        message.rerun_script.page_name = page
        message.rerun_script.query_string = f"graph=karate&seed={self.seed}"
        self.socket.send(message.SerializeToString())
        while True:
            received = self.socket.recv(120)
            if token := re.search(rb"token\W+([\w-]{32})", received):
                self.token, self.subject = (
                    token[1].decode(),
                    re.search(rb"subject\W+(\w+)", received)[1].decode(),
                )
            if ForwardMsg.FromString(received).WhichOneof("type") == "script_finished":
                return

    def ask(self, action: str, **details: object) -> dict:
        body = json.dumps({"page": "train", "subject": self.subject, "action": action, **details})
        request = urllib.request.Request(
            f"{self.url}/gnn-viz/workspace", body.encode(), {"X-Workspace": self.token}
        )
        with urllib.request.urlopen(request, timeout=120) as reply:
            return json.load(reply)

    def fetch(self, names: tuple[str, ...], patient: bool = False, **view: object) -> list:
        bundles = []
        while len(bundles) < len(names):
            wanted = [[name, view] for name in names[len(bundles) :]]
            bundles += self.ask("feeds", wanted=wanted, patient=patient)["bundles"]
        return bundles

    def train(self) -> None:
        """At the steady speed: as many epochs as have come due, then their pictures."""
        due, self.epoch = 1, 0
        while self.epoch < 200:
            start = time.perf_counter()
            self.epoch = self.ask("train", epochs=due, more=0, patient=True)["status"]["timeline"][
                "cursor"
            ]
            self.fetch((*DRAWN, "curves"), patient=True, epoch=self.epoch)
            time.sleep(max(0, start + 1 / 30 - time.perf_counter()))
            due = max(1, round(30 * min(time.perf_counter() - start, 0.25)))

    def click_about(self) -> list[float]:
        """Each click selects a node and shows another layer, which the server must work out."""
        random, waits = np.random.default_rng(self.seed), []
        while self.epoch < 200:
            time.sleep(random.exponential(CLICK_SECONDS * 4))
            start = time.perf_counter()
            self.ask("view", values={"node": int(random.integers(34))})
            self.fetch(
                ("inside", "linear", "coloured"), layer=int(random.integers(1, 3)), epoch=self.epoch
            )
            waits.append(time.perf_counter() - start)
        return waits

    def is_remembered(self) -> bool:
        try:
            return bool(self.ask("view", values={}))
        except urllib.error.HTTPError:
            return False

    def is_as_if_alone(self) -> bool:
        alone = gv.train(gv.load("karate"), seed=self.seed)._trainer
        return self.fetch(("curves",)) == [json.loads(encode(curves(alone)))]


def megabytes(process: psutil.Process) -> str:
    return f"{process.memory_info().rss / 1e6:.0f} MB"


def lesson(url: str, process: psutil.Process):
    first = Student(url, 0)
    first.train()
    yield "Memory with one visitor", megabytes(process)
    with ThreadPoolExecutor(2 * VISITORS) as pool:
        students = list(pool.map(Student, [url] * VISITORS, range(VISITORS)))
        start = time.perf_counter()
        clicking = [pool.submit(student.click_about) for student in students]
        list(pool.map(Student.train, students))
        yield "All have trained 200 epochs after", f"{time.perf_counter() - start:.0f} s"
        waits = np.concatenate([one.result() for one in clicking])
    yield "Numbers as if alone", f"{sum(map(Student.is_as_if_alone, students))} of {VISITORS}"
    times = " / ".join(milliseconds(wait) for wait in np.quantile(waits, [0.5, 0.95, 1]))
    yield f"{len(waits)} clicks: median / 95% / slowest", f"{times} ms"
    yield "Memory with all", megabytes(process)
    for student in students:
        student.socket.close()
    time.sleep(GRACE_SECONDS + 2 * SECONDS_BETWEEN_COLLECTIONS)
    yield "Workspaces left after they have gone", sum(map(Student.is_remembered, students))
    yield "Memory then", megabytes(process)
    with ThreadPoolExecutor(VISITORS) as pool:
        list(pool.map(Student.train, list(pool.map(Student, [url] * VISITORS, range(VISITORS)))))
    yield "Memory with a second class", megabytes(process)
    for done in range(1, ROUNDS + 1):
        first.subject = first.ask("reset")["status"]["subject"]
        while first.ask("train", epochs=200, more=0)["status"]["timeline"]["cursor"] < 200:
            pass
        first.fetch(DRAWN, epoch=200)
        if done in (5, ROUNDS):
            yield f"Memory after {done} rounds of train and reset", megabytes(process)


if __name__ == "__main__":
    with serving(flags=[f"--server.disconnectedSessionTTL={GRACE_SECONDS}"]) as server:
        table(["A class", ""], lesson(server.url, psutil.Process(server.process.pid)))
