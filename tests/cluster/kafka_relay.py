"""A way to the test broker that a test can cut, as a network fault would."""

import contextlib
import socket
import threading

import testbed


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
        threading.Thread(target=self.accept, daemon=True).start()

    def cut(self) -> None:
        with self.lock:
            self.is_cut = True
            for link in self.links:
                with contextlib.suppress(OSError):
                    link.shutdown(socket.SHUT_RDWR)

    def mend(self) -> None:
        self.is_cut = False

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
                for ends in (client, broker), (broker, client):
                    threading.Thread(target=self.pass_on, args=ends, daemon=True).start()

    def pass_on(self, sender: socket.socket, receiver: socket.socket) -> None:
        with contextlib.suppress(OSError), sender.makefile("rb") as frames:
            while size := frames.read(4):
                frame = frames.read(int.from_bytes(size))
                receiver.sendall(
                    size + frame.replace(as_advertised(self.broker), as_advertised(self.address))
                )
