"""A multilang component for the tests. Its first argument names the function that it runs."""

import contextlib
import json
import os
import signal
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Iterator
from pathlib import Path
from queue import SimpleQueue
from typing import Any

Message = dict[str, Any]

put_aside: deque[Message] = deque()
setup: Message = {}


def read() -> Any:
    lines = []
    while (line := sys.stdin.buffer.readline()) != b"end\n":
        if not line:
            sys.exit(2)
        lines.append(line)
    return json.loads(b"".join(lines))


def send(**message: Any) -> None:
    sys.stdout.write(json.dumps(message) + "\nend\n")
    sys.stdout.flush()


def emit(*values: Any, **more: Any) -> None:
    send(command="emit", tuple=values, need_task_ids=False, **more)


def emit_for_tasks(*values: Any, **more: Any) -> list[int]:
    send(command="emit", tuple=values, **more)
    while not isinstance(reply := read(), list):
        put_aside.append(reply)
    return reply


def tuples() -> Iterator[Message]:
    while True:
        message = put_aside.popleft() if put_aside else read()
        if message["stream"] == "__heartbeat":
            send(command="sync")
        else:
            yield message


def pass_on(given: Message) -> None:
    emit(*given["tuple"], anchors=[given["id"]])
    send(command="ack", id=given["id"])


def first_times() -> Iterator[Message]:
    """Gives each tuple when it first comes, and passes its replays on."""
    seen: Counter[str] = Counter()
    for given in tuples():
        seen[str(given["tuple"])] += 1
        if seen[str(given["tuple"])] == 1:
            yield given
        else:
            pass_on(given)


def echo() -> None:
    for given in tuples():
        pass_on(given)


def slow() -> None:
    for given in tuples():
        time.sleep(float(sys.argv[2]))
        pass_on(given)


def later() -> None:
    """Answers heartbeats at once, while a thread takes this many seconds for each tuple."""
    queue: SimpleQueue[Message] = SimpleQueue()

    def work() -> None:
        while given := queue.get():
            time.sleep(float(sys.argv[2]))
            pass_on(given)

    threading.Thread(target=work, daemon=True).start()
    try:
        for given in tuples():
            queue.put(given)
    finally:
        os._exit(2)


def never_ack() -> None:
    for given in tuples():
        if given["tuple"] == ["poison"]:
            send(command="fail", id=given["id"])
        else:
            emit(*given["tuple"], anchors=[given["id"]])


def no_anchors() -> None:
    for given in tuples():
        emit(*given["tuple"])
        send(command="ack", id=given["id"])


def last_words() -> None:
    """Writes its further arguments as lines once its input has ended, but dies at "die"."""
    with contextlib.suppress(SystemExit):
        never_ack()
    for line in sys.argv[2:]:
        if line == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        print(line, flush=True)


def fail_once() -> None:
    for given in first_times():
        send(command="fail", id=given["id"])


def forget_once() -> None:
    for _ in first_times():
        pass


def poisoned() -> None:
    """Fails the tuple "poison", or dies of it."""
    for given in tuples():
        if given["tuple"] != ["poison"]:
            pass_on(given)
        elif sys.argv[2] == "fail":
            send(command="fail", id=given["id"])
        else:
            sys.exit("poisoned")


def killed() -> None:
    """Passes tuples on until a timer kills it, after the next of the seconds in the file `lives`."""
    lives = Path("lives")
    seconds, *later = lives.read_text().split() or ["0"]
    lives.write_text(" ".join(later))
    stream = tuples()
    pass_on(next(stream))
    signal.setitimer(signal.ITIMER_REAL, float(seconds))
    for given in stream:
        time.sleep(0.001 if float(seconds) else 0)
        pass_on(given)


def batch() -> None:
    """On every second tick, emits the number of the tuples that it holds, anchored to them all."""
    held: list[str] = []
    ticks = 0
    for given in tuples():
        if given["stream"] != "__tick":
            held.append(given["id"])
            continue
        ticks += 1
        if held and ticks % 2 == 0:
            emit(len(held), anchors=held)
            while held:
                send(command="ack", id=held.pop())


def on_ticks() -> None:
    held: list[Message] = []
    for given in tuples():
        if given["stream"] != "__tick":
            held.append(given)
        while held and given["stream"] == "__tick":
            pass_on(held.pop(0))


def count() -> None:
    """Acks at once, and emits its count on each tick."""
    seen = 0
    for given in tuples():
        if given["stream"] == "__tick":
            emit(seen)
        else:
            seen += 1
            send(command="ack", id=given["id"])


def receivers() -> None:
    """Emits each tuple, and then on the stream "told" who sent it and who got it."""
    names = setup["context"]["task->component"]
    for given in tuples():
        tasks = emit_for_tasks(*given["tuple"])
        sender = f"{given['comp']}:{given['task']}"
        emit(*given["tuple"], sender, " ".join(f"{names[str(task)]}:{task}" for task in tasks), stream="told")
        send(command="ack", id=given["id"])


def describe() -> None:
    """Emits what the handshake has at each line's path, such as "conf/topology.name"."""
    for given in tuples():
        if given["stream"] == "__tick":
            continue
        send(command="ack", id=given["id"])
        found: Any = {**setup, "env": dict(os.environ)}
        for key in given["tuple"][0].split("/"):
            found = found[key]
        emit(found)


def say() -> None:
    """Writes each line to stdout as a message."""
    for given in tuples():
        print(given["tuple"][0], "end", sep="\n", flush=True)
        send(command="ack", id=given["id"])


def error_and_sync() -> None:
    """Reports an error for every tuple as pystorm does, and emits it all the same."""
    for given in tuples():
        send(command="error", msg="oops")
        send(command="sync")
        emit_for_tasks(*given["tuple"])


def slow_after_errors() -> None:
    """Reports errors as pystorm does for the tuples "bad", and is silent for a while over each other one."""
    for given in tuples():
        if given["tuple"] == ["bad"]:
            send(command="error", msg="oops")
            send(command="sync")
        else:
            time.sleep(0.7)
            emit_for_tasks(*given["tuple"])
        send(command="ack", id=given["id"])


def hang() -> None:
    time.sleep(600)


def spout() -> None:
    """Emits 0 to 5, three at a time, replays what fails and exits when all are acked."""
    todo = deque(range(6))
    pending: set[int] = set()
    while todo or pending:
        asked = read()
        if asked["command"] in ("ack", "fail"):
            pending.remove(asked["id"]["n"])
        if asked["command"] == "fail":
            todo.append(asked["id"]["n"])
        for _ in range(min(3, len(todo)) if asked["command"] == "next" else 0):
            pending.add(number := todo.popleft())
            emit_for_tasks(number, id={"n": number})
        send(command="sync")


def long_ids_spout() -> None:
    """Emits whether each of its ids came back with its ack."""
    for sent in (2**63, -(2**63) - 1, 10**400 + 1, [2**64 + 1, {"n": -(2**70)}], "1" * 30):
        while read()["command"] != "next":
            send(command="sync")
        emit("sent", id=sent)
        send(command="sync")
        while (asked := read())["command"] != "ack":
            send(command="sync")
        emit("same" if json.dumps(asked["id"]) == json.dumps(sent) else "changed")
        send(command="sync")


def hasty_spout() -> None:
    emit("poison", id=7)


def endless_spout() -> None:
    """Emits without end, and says when it is deactivated."""
    while asked := read():
        if asked["command"] == "next":
            emit("more", id="any")
        elif asked["command"] == "deactivate":
            send(command="log", msg="deactivated")
        send(command="sync")


def erring_spout() -> None:
    read()
    send(command="error", msg="no such table")


if __name__ == "__main__":
    setup = read()
    Path(setup["pidDir"], str(os.getpid())).touch()
    send(pid=os.getpid())
    globals()[sys.argv[1]]()
