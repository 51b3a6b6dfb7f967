"""The benchmark's inputs. Each is made from a seed when it is first needed, and then kept."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).resolve().parents[2] / "topologies/nexmark"))

from events import event_lines

TEXT_BYTES = 200_000_000
JOIN_ROWS = 5_000_000
JOIN_MATCHES = 4_000_000
WIDE_ROWS = 10_000_000
HOT_ROWS = 1_000_000
BLOCK_ROWS = 100_000
CUSTOMERS = 10_000
NEXMARK_EVENTS = 1_000_000
START_MS = 1_700_000_000_000

LATIN = "abcdefghijklmnopqrstuvwxyz"
ACCENTED = "abcdeilmnoprstuáàâäçéèêíñóöúüčřšž"
CYRILLIC = "абвгдежзийклмнопрстуфхцчшщыьэюя"

Maker = Callable[[Random], Iterable[str]]


def vocabulary(random: Random, alphabet: str, size: int) -> list[str]:
    """Random words, of which the early ones are short, as frequent words are."""
    letters = "".join(random.choices(alphabet, k=size + 16))
    return [letters[rank : rank + 3 + rank.bit_length() // 4 + rank % 4] for rank in range(size)]


def zipf(random: Random, words: Sequence[str], count: int) -> list[str]:
    """Draws the word of rank r with a chance in proportion to 1 / r."""
    size, uniform = float(len(words)), random.random
    return [words[int(size ** uniform()) - 1] for _ in range(count)]


def lines_of(words: Sequence[str], width: int = 12) -> str:
    return "".join(" ".join(words[at : at + width]) + "\n" for at in range(0, len(words), width))


def until_full(next_block: Callable[[], str]) -> Iterator[str]:
    size = 0
    while size < TEXT_BYTES:
        block = next_block()
        size += len(block.encode())
        yield block


def english(_: Random, copies: int) -> Iterable[str]:
    verses = subprocess.check_output(["bible", "-f", "gen1:1-rev22:21"], stdin=subprocess.DEVNULL, text=True)
    return ["".join(verse.partition(" ")[2] for verse in verses.splitlines(keepends=True))] * copies


def many_keys(random: Random) -> Iterable[str]:
    words = vocabulary(random, LATIN, 3_000_000)
    return until_full(lambda: lines_of(zipf(random, words, 120_000)))


def not_ascii(random: Random) -> Iterable[str]:
    block = ""
    for alphabet in (CYRILLIC, ACCENTED):
        words = zipf(random, vocabulary(random, alphabet, 30_000), 240_000)
        block += lines_of([word.capitalize() if random.random() < 0.1 else word for word in words])
    return until_full(lambda: block)


def posts(random: Random) -> Iterable[str]:
    """No post has a tag twice, which spares the peer from looking for repeats."""
    tags = [f"#{word}{rank}" for rank, word in enumerate(vocabulary(random, LATIN, 100_000))]
    words = vocabulary(random, LATIN, 20_000)
    phrases = lines_of(zipf(random, words, 600_000), 6).splitlines()
    times = iter(range(START_MS, 2 * START_MS))

    def post() -> str:
        before, after = random.choices(phrases, k=2)
        own_tags = dict.fromkeys(zipf(random, tags, random.randrange(4)))
        text = " ".join([before.capitalize(), *own_tags, after])
        return f'{{"ts":{next(times)},"user":"user{random.getrandbits(20)}","text":"{text}"}}\n'

    return until_full(lambda: "".join(post() for _ in range(10_000)))


def csv(header: str, numbers: Sequence[int], row: Callable[[int], str]) -> Iterator[str]:
    yield header + "\n"
    for at in range(0, len(numbers), BLOCK_ROWS):
        yield "\n".join(map(row, numbers[at : at + BLOCK_ROWS])) + "\n"


def join_side(random: Random, first_key: int) -> Iterable[str]:
    keys = list(range(first_key, first_key + JOIN_ROWS))
    random.shuffle(keys)
    return csv("id,value", keys, lambda key: f"{key},v{random.getrandbits(32)}")


def wide_side(random: Random, stride: int) -> Iterable[str]:
    """1 GB with each key once. The stride shares no factor with their number, and scatters them."""
    return csv("id,value", range(WIDE_ROWS), lambda n: f"{n * stride % WIDE_ROWS},{wide_value(random)}")


def hot_key(random: Random) -> Iterable[str]:
    return csv("id,value", range(HOT_ROWS), lambda _: f"7,{wide_value(random)}")


def wide_value(random: Random) -> str:
    return "v" + random.randbytes(45).hex()


def events(random: Random, count: int) -> Iterable[str]:
    """2,000 events a second over 1,000 keys, up to a second out of order."""
    bits = random.getrandbits
    return csv("ts,key", range(count), lambda n: f"{START_MS + n // 2 - bits(10)},k{bits(20) % 1000}")


def readings(random: Random, hours: int, shuffled: bool = False) -> Iterable[str]:
    """Each of 100 keys has one in every second."""
    numbers = list(range(360_000 * hours))
    if shuffled:
        random.shuffle(numbers)
    return csv("ts,key,value", numbers, lambda n: f"{START_MS + 10 * n},k{n % 100},{n * n % 99_991}")


def half_of_events(random: Random, half: int) -> Iterable[str]:
    """Like `events`, but without their disorder."""
    numbers = range(half * 7_500_000, (half + 1) * 7_500_000)
    return csv("ts,key", numbers, lambda n: f"{START_MS + n // 2},k{random.getrandbits(20) % 1000}")


def keys(_: Random, count: int) -> Iterable[str]:
    return csv("key", range(count), lambda n: str(n * 61_803_399 % count))


def scores(random: Random, rows: int, groups: int) -> Iterable[str]:
    return csv("key,score", range(rows), lambda n: f"{n * 61_803_399 % groups},{random.getrandbits(20)}")


def nexmark(random: Random, count: int) -> Iterable[str]:
    return islice(event_lines(random), count)


def nexmark_side(_: Random) -> Iterable[str]:
    """Half of the keys that q13 looks up."""
    return csv("key,value", range(0, 10_000, 2), lambda key: f"{key},s{key}")


def verses(random: Random) -> str:
    return "".join("".join(english(random, 1)).splitlines(keepends=True)[:1000])


def requests(random: Random) -> str:
    """An hour of an nginx access log."""
    return "".join(
        f"192.0.2.{random.randrange(256)} - - [02/Mar/2026:10:{n * 60 // BLOCK_ROWS:02}:{n % 60:02} +0000] "
        f'"GET /{path}?page={n} HTTP/1.1" 200 {random.getrandbits(14)} "-" "curl/8.5.0"\n'
        for n, path in enumerate(zipf(random, vocabulary(random, LATIN, 500), BLOCK_ROWS))
    )


def sales(random: Random) -> str:
    bits = random.getrandbits
    return "".join(f"r{bits(5)},2026-03-{1 + bits(4):02},{bits(3)},{bits(8)}.50\n" for _ in range(BLOCK_ROWS))


def visits(random: Random) -> str:
    countries = random.choices(["NO", "PE", "pe", "JP"], k=BLOCK_ROWS)
    return "".join(f'{{"page": "/page{n}", "from": "{country}"}}\n' for n, country in enumerate(countries))


def orders(random: Random) -> str:
    return "".join(
        f"{n},{random.randrange(CUSTOMERS)},{random.getrandbits(8)}.25\n" for n in range(BLOCK_ROWS)
    )


def customers(random: Random) -> Iterable[str]:
    return csv("id,name,country", range(CUSTOMERS), lambda n: f"{n},name{n},c{random.getrandbits(6)}")


def timeline(random: Random, minutes: int) -> Iterable[str]:
    """200 posts a second, over 2,000 tags."""
    tags = vocabulary(random, LATIN, 2000)
    for start in range(START_MS, START_MS + 60_000 * minutes, 60_000):
        yield "".join(
            f'{{"ts":{start + 5 * n},"text":"Here it comes #{tag}"}}\n'
            for n, tag in enumerate(zipf(random, tags, 12_000))
        )


def purchases(random: Random) -> Iterable[str]:
    """Of 50 regions."""
    bits, below = random.getrandbits, random.randrange
    return csv(
        "id,buyer,region,status,qty,price,rate",
        range(5_000_000),
        lambda n: f"{n},{below(3_000_000)},region{below(50)},{'open' if bits(3) == 0 else 'paid'},"
        f"{1 + bits(3)},{bits(8)}.{25 * bits(2):02},{('1.0', '0.5', '1.25', '0.75')[bits(2)]}",
    )


def timed_requests(random: Random) -> Iterable[str]:
    """Twelve hours of an access log, whose lines end with the request's time."""
    paths = vocabulary(random, LATIN, 200)
    for hour in range(12):
        yield "".join(
            f"192.0.2.{random.randrange(256)} - - "
            f"[02/Mar/2026:{hour:02}:{n * 60 // BLOCK_ROWS:02}:{n * 3600 // BLOCK_ROWS % 60:02} +0000] "
            f'"GET /{path} HTTP/1.1" {500 if random.getrandbits(5) == 0 else 200} {random.getrandbits(14)} '
            f'"-" "Mozilla/5.0 (X11; Linux x86_64) Firefox/148.0" 0.{random.getrandbits(9):03}\n'
            for n, path in enumerate(zipf(random, paths, BLOCK_ROWS))
        )


def short_and_long(
    name: str, block: Callable[[Random], str], copies: int, header: str = ""
) -> dict[str, Maker]:
    """Two inputs of the same rows, of which the second has each ten times as often."""

    def maker(count: int) -> Maker:
        return lambda random: [header, *[block(random)] * count]

    return {f"{name}_short": maker(copies), f"{name}_long": maker(10 * copies)}


MAKERS: dict[str, Maker] = {
    "english": partial(english, copies=48),
    "english_short": partial(english, copies=5),
    "english_long": partial(english, copies=50),
    "english_huge": partial(english, copies=720),
    "many_keys": many_keys,
    "not_ascii": not_ascii,
    "posts": posts,
    "left": partial(join_side, first_key=0),
    "right": partial(join_side, first_key=JOIN_ROWS - JOIN_MATCHES),
    "wide_left": partial(wide_side, stride=6_180_341),
    "wide_right": partial(wide_side, stride=4_142_137),
    "hot_key": hot_key,
    "events_short": partial(events, count=1_500_000),
    "events": partial(events, count=15_000_000),
    "earlier_events": partial(half_of_events, half=0),
    "later_events": partial(half_of_events, half=1),
    "readings": partial(readings, hours=1),
    "ordered_readings": partial(readings, hours=10),
    "shuffled_readings": partial(readings, hours=10, shuffled=True),
    "keys_10m": partial(keys, count=10_000_000),
    "keys_100m": partial(keys, count=100_000_000),
    "groups_short": partial(scores, rows=500_000, groups=500_000),
    "groups_long": partial(scores, rows=5_000_000, groups=5_000_000),
    "one_group_short": partial(scores, rows=2000, groups=1),
    "one_group_long": partial(scores, rows=20_000, groups=1),
    "nexmark": partial(nexmark, count=NEXMARK_EVENTS),
    "nexmark_short": partial(nexmark, count=NEXMARK_EVENTS // 5),
    "nexmark_long": partial(nexmark, count=10 * NEXMARK_EVENTS),
    "nexmark_side": nexmark_side,
    "customers": customers,
    "purchases": purchases,
    "timed_requests": timed_requests,
    "timeline_short": partial(timeline, minutes=20),
    "timeline_long": partial(timeline, minutes=200),
    **short_and_long("verses", verses, 1),
    **short_and_long("requests", requests, 2),
    **short_and_long("sales", sales, 8, "region,date,units,amount\n"),
    **short_and_long("visits", visits, 6),
    **short_and_long("orders", orders, 10, "order,customer,amount\n"),
}


@cache
def input_path(name: str, folder: Path, seed: int) -> Path:
    """The file is then in the page cache, and none of it waits to be written."""
    path = folder / f"{name}-{seed}.txt"
    if not path.exists():
        print(f"making {path}", file=sys.stderr)
        unfinished = path.with_suffix(".part")
        with unfinished.open("w", encoding="utf-8") as file:
            file.writelines(
                MAKERS[name](Random(f"{name.removesuffix('_short').removesuffix('_long')} {seed}"))
            )
        unfinished.rename(path)
    with path.open("rb") as made:
        os.fsync(made.fileno())
        while made.read(1 << 20):
            pass
    return path
