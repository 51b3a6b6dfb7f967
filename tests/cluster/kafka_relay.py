"""A way to the test broker that a test can cut, as a network fault would, or make give stale answers."""

import contextlib
import socket
import threading
from collections.abc import Callable

import testbed

METADATA = b"\0\3"


def as_advertised(address: tuple[str, int]) -> bytes:
    return address[0].encode() + address[1].to_bytes(4)


class Relay:
    """Passes connections on to the broker, and names itself wherever the broker's answers name the broker."""

    def __init__(self) -> None:
        host, port = testbed.BROKERS.split(":")
        self.broker = (host, int(port))
        self.server = socket.create_server((host, 0))
        self.address = (host, self.server.getsockname()[1])
        self.brokers = f"{host}:{self.address[1]}"
        self.lock = threading.Lock()
        self.links: list[socket.socket] = []
        self.is_cut = False
        self.swap = (b"", b"")
        self.swaps_left = 0
        threading.Thread(target=self.accept, daemon=True).start()

    def cut(self) -> None:
        with self.lock:
            self.is_cut = True
            for link in self.links:
                with contextlib.suppress(OSError):
                    link.shutdown(socket.SHUT_RDWR)

    def mend(self) -> None:
        self.is_cut = False

    def answer_stale(self, topic: str, other: str) -> None:
        """Has the next request for a topic's metadata get those of another, whose name is as long."""
        self.swap = (topic.encode(), other.encode())
        self.swaps_left = 1

    def close(self) -> None:
        self.cut()
        self.server.shutdown(socket.SHUT_RDWR)
        for link in [self.server, *self.links]:
            link.close()

    def accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self.server.accept()
                with self.lock:
                    if self.is_cut:
                        client.close()
                        continue
                    broker = socket.create_connection(self.broker)
                    self.links += [client, broker]
                for ends in (client, broker, self.forge_request), (broker, client, self.forge_answer):
                    threading.Thread(target=self.pass_on, args=ends, daemon=True).start()

    def forge_request(self, frame: bytes) -> bytes:
        with self.lock:
            if self.swaps_left == 0 or not frame.startswith(METADATA) or self.swap[0] not in frame:
                return frame
            self.swaps_left -= 1
            return frame.replace(*self.swap)

    def forge_answer(self, frame: bytes) -> bytes:
        topic, other = self.swap
        return frame.replace(other, topic).replace(as_advertised(self.broker), as_advertised(self.address))

    def pass_on(
        self, sender: socket.socket, receiver: socket.socket, forge: Callable[[bytes], bytes]
    ) -> None:
        with contextlib.suppress(OSError), sender.makefile("rb") as frames:
            while size := frames.read(4):
                receiver.sendall(size + forge(frames.read(int.from_bytes(size))))
