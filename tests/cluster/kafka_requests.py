"""Requests that kcat cannot make, in Kafka's wire format. Kafka's own tools would start a JVM for each."""

import socket
import struct
from collections.abc import Mapping

from kafka_service import BROKERS

OFFSET_FETCH = 9
CREATE_TOPICS = 19
DELETE_TOPICS = 20
DELETE_RECORDS = 21
CREATE_PARTITIONS = 37
TIMEOUT_MS = 30_000


def text(value: str) -> bytes:
    return struct.pack(">h", len(value)) + value.encode()


def ints(*values: int) -> bytes:
    return struct.pack(f">{len(values)}i", *values)


def ask(key: int, version: int, body: bytes) -> bytes:
    """The broker's answer, without its header."""
    request = struct.pack(">hhi", key, version, 0) + text("tests") + body
    host, port = BROKERS.split(":")
    with socket.create_connection((host, int(port)), timeout=60) as link, link.makefile("rb") as answer:
        link.sendall(ints(len(request)) + request)
        return answer.read(int.from_bytes(answer.read(4)))[4:]


def change_topic(key: int, version: int, topic: str, body: bytes) -> None:
    """Makes a request about one topic, whose answer has an error code behind the topic's name."""
    answer = ask(key, version, ints(1) + text(topic) + body)
    assert answer.partition(text(topic))[2].startswith(b"\0\0"), answer


def create_topic(topic: str, partitions: int, config: Mapping[str, str]) -> None:
    settings = [text(name) + text(value) for name, value in config.items()]
    body = ints(partitions) + b"\0\1" + ints(0, len(settings)) + b"".join(settings)
    change_topic(CREATE_TOPICS, 2, topic, body + ints(TIMEOUT_MS) + b"\0")


def grow_topic(topic: str, partitions: int) -> None:
    change_topic(CREATE_PARTITIONS, 0, topic, ints(partitions, -1, TIMEOUT_MS) + b"\0")


def delete_topic(topic: str) -> None:
    """If there is one."""
    ask(DELETE_TOPICS, 1, ints(1) + text(topic) + ints(TIMEOUT_MS))


def delete_records(topic: str, before: int) -> None:
    """Does to partition 0 what retention does."""
    offset = struct.pack(">q", before)
    answer = ask(DELETE_RECORDS, 0, ints(1) + text(topic) + ints(1, 0) + offset + ints(TIMEOUT_MS))
    assert answer.endswith(offset + b"\0\0"), answer


def committed(group: str, topic: str, partitions: int = 1) -> list[int]:
    """The group's offset of each partition, or -1."""
    answer = ask(OFFSET_FETCH, 1, text(group) + ints(1) + text(topic) + ints(partitions, *range(partitions)))
    entries = answer.partition(text(topic))[2][4:]
    offsets = [-1] * partitions
    while entries:
        partition, offset, metadata_bytes = struct.unpack_from(">iqh", entries)
        offsets[partition] = offset
        entries = entries[struct.calcsize(">iqhh") + max(metadata_bytes, 0) :]
    return offsets
