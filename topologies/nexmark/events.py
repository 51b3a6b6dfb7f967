#!/usr/bin/env python3
"""Prints the events of an online auction site as JSON lines, in the shape that Nexmark gives them.

Each has `ts`, in milliseconds, and a `person`, an `auction` or a `bid`. The same seed gives the same events.
"""

import argparse
import signal
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count, islice
from random import Random
from string import ascii_lowercase

RATE = 10_000
START = datetime(2026, 5, 11, 22, 59, tzinfo=UTC)

# A round of events is one person, and then these.
AUCTIONS_A_ROUND, BIDS_A_ROUND = 3, 46
DELAYED_SHARE, MAX_DELAY_MS = 0.1, 3000
MAX_AUCTION_MS = 20_000

FIRST_ID = 1000
# The hot id is the newest multiple of this.
HOT_EVERY = 100
# An event may name an id that is this far from being announced.
IDS_AHEAD = 10

STATES = ["AZ", "CA", "ID", "OR", "WA", "WY"]
BIG_CHANNELS = ["Apple", "Baidu", "Facebook", "Google"]
SMALL_CHANNELS = 10_000


class Site:
    """Makes the members of events as JSON text, which is much faster than encoding them."""

    def __init__(self, random: Random) -> None:
        self.uniform = random.random
        self.letters = "".join(random.choices(ascii_lowercase + " ", k=1 << 13))
        self.people = self.auctions = 0
        self.big_channels = [self.channel(name, "") for name in BIG_CHANNELS]
        self.small_channels = [
            self.channel(f"channel-{n}", f"&channel_id={self.below(10**8)}" if self.uniform() < 0.9 else "")
            for n in range(SMALL_CHANNELS)
        ]

    def below(self, bound: int) -> int:
        return int(self.uniform() * bound)

    def words(self, length: int) -> str:
        start = self.below(len(self.letters) - length)
        return self.letters[start : start + length]

    def channel(self, name: str, parameter: str) -> str:
        folders = "/".join(self.words(5) for _ in range(3)).replace(" ", "_")
        return f'"channel":"{name}","url":"https://bids.example/{folders}/item.htm?query=1{parameter}"'

    def cents(self) -> int:
        """From a dollar to a million, each power of ten being as likely."""
        return round(10 ** (2 + 6 * self.uniform()))

    def some_id(self, announced: int, hot_chance: float, active: int) -> int:
        """The hot one, or else one of the `active` newest or of the next few."""
        newest = announced - 1
        if self.uniform() < hot_chance:
            return FIRST_ID + newest - newest % HOT_EVERY
        oldest = max(newest - active, 0)
        return FIRST_ID + oldest + self.below(announced + IDS_AHEAD - oldest)

    def some_person(self) -> int:
        return self.some_id(self.people, 0.75, 1000)

    def person(self, _: int) -> str:
        number = self.people
        self.people += 1
        return (
            f'"person":{{"id":{FIRST_ID + number},"name":"Member {number}","email":"m{number}@post.example",'
            f'"city":"Town {self.below(10)}","state":"{STATES[self.below(len(STATES))]}",'
            f'"extra":"{self.words(130)}"}}'
        )

    def auction(self, ts: int) -> str:
        number, opening = self.auctions, self.cents()
        self.auctions += 1
        return (
            f'"auction":{{"id":{FIRST_ID + number},"item":"{self.words(12)}",'
            f'"description":"{self.words(60)}","initial_bid":{opening},"reserve":{opening + self.cents()},'
            f'"expires":{ts + 1 + self.below(MAX_AUCTION_MS)},"seller":{self.some_person()},'
            f'"category":{10 + self.below(5)},"extra":"{self.words(380)}"}}'
        )

    def bid(self, _: int) -> str:
        channels = self.big_channels if self.uniform() < 0.5 else self.small_channels
        return (
            f'"bid":{{"auction":{self.some_id(self.auctions, 0.5, 100)},"bidder":{self.some_person()},'
            f'"price":{self.cents()},{channels[self.below(len(channels))]},"extra":"{self.words(68)}"}}'
        )


def event_lines(random: Random, rate: int = RATE, start: datetime = START) -> Iterator[str]:
    """An endless stream, with `rate` events to a second of their own time."""
    site, start_ms = Site(random), int(start.timestamp()) * 1000
    members = [site.person, *[site.auction] * AUCTIONS_A_ROUND, *[site.bid] * BIDS_A_ROUND]
    for number in count():
        ts = start_ms + 1000 * number // rate
        if site.uniform() < DELAYED_SHARE:
            ts -= site.below(MAX_DELAY_MS)
        yield f'{{"ts":{ts},{members[number % len(members)](ts)}}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, metavar="COUNT", help="how many events; a million take 270 MB")
    parser.add_argument("seed", type=int, metavar="SEED", nargs="?", default=1, help="by default 1")
    parser.add_argument("--rate", type=int, default=RATE, help=f"events to a second of ts ({RATE})")
    arguments = parser.parse_args()
    if arguments.count < 0 or arguments.rate < 1:
        parser.error("COUNT must be at least 0, and --rate at least 1")
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.stdout.writelines(islice(event_lines(Random(arguments.seed), arguments.rate), arguments.count))


if __name__ == "__main__":
    main()
