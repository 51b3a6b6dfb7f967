"""What the tests and the benchmark know of Nexmark's queries: their SQL, and how to compare their rows."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

TITLES = {
    "q0": "Pass-through",
    "q1": "Currency conversion",
    "q2": "Selection",
    "q3": "Local items",
    "q4": "Average price by category",
    "q5": "Hot items",
    "q6": "Average price by seller",
    "q7": "Highest bid",
    "q8": "New sellers",
    "q9": "Winning bids",
    "q10": "Log by day and minute",
    "q11": "User sessions",
    "q12": "Windows by the clock",
    "q13": "Side input",
    "q14": "Calculation",
    "q15": "Statistics by day",
    "q16": "Statistics by channel",
    "q17": "Statistics by auction",
    "q18": "Last bid",
    "q19": "Top ten bids",
    "q20": "Bids with their auction",
    "q21": "Channel ids",
    "q22": "URL folders",
}

# The fields that some query reads, with their types as Python has them.
FIELDS: dict[str, dict[str, type]] = {
    "person": {"id": int, "name": str, "city": str, "state": str},
    "auction": {"id": int, "item": str, "expires": int, "seller": int, "category": int},
    "bid": {"auction": int, "bidder": int, "price": int, "channel": str, "url": str, "extra": str},
}

FLOAT_COLUMN = {"q1": 2, "q4": 1, "q6": 2, "q14": 2, "q17": 8}


class Script:
    """A file of statements, each behind a line `-- name: NAME`. Those that are not queries are views."""

    def __init__(self, path: Path) -> None:
        _, *parts = re.split(r"^-- name: (\w+)$", path.read_text(), flags=re.MULTILINE)
        self.statements = {
            name: re.sub(r"--.*", "", text).strip().removesuffix(";")
            for name, text in zip(parts[::2], parts[1::2], strict=True)
        }

    def views(self, query: str) -> dict[str, str]:
        words = re.findall(r"\w+", self.statements[query])
        return {name: text for name, text in self.statements.items() if name in words}

    def create_views(self, query: str) -> list[str]:
        return [f"CREATE TEMPORARY VIEW {name} AS {text}" for name, text in self.views(query).items()]

    def fields(self, query: str) -> dict[str, dict[str, type]]:
        """The part of FIELDS that the query names, so that an engine need not read the rest."""
        text = " ".join([self.statements[query], *self.views(query).values()])
        words, tables = re.findall(r"\w+", text), re.findall(r"(?:FROM|JOIN|TABLE) (\w+)", text)
        return {
            table: {name: kind for name, kind in fields.items() if name in words}
            for table, fields in FIELDS.items()
            if table in tables
        }


BATCH = Script(Path(__file__).with_name("batch.sql"))


def comparable(query: str, lines: Iterable[str]) -> Counter[str]:
    """Lines of tab-separated values in no order, with floats cut to 11 digits and q12's counts added up."""
    rows = (line.removesuffix("\n") for line in lines)
    if query == "q12":
        totals: Counter[str] = Counter()
        for row in rows:
            *_, bidder, bids = row.split("\t")
            totals[bidder] += int(bids)
        return Counter(f"{bidder}\t{bids}" for bidder, bids in totals.items())
    if query in FLOAT_COLUMN:
        return Counter(rounded(row, FLOAT_COLUMN[query]) for row in rows)
    return Counter(rows)


def rounded(row: str, column: int) -> str:
    values = row.split("\t")
    values[column] = f"{float(values[column]):.11g}"
    return "\t".join(values)


def difference(ours: Counter[str], theirs: Counter[str]) -> str | None:
    if ours.items() == theirs.items():
        return None
    extra, missing = ours - theirs, theirs - ours
    return (
        f"storm-run has {extra.total()} rows too many, such as {list(extra)[:3]}, "
        f"and lacks {missing.total()}, such as {list(missing)[:3]}"
    )
