"""Components written on pystorm. The first argument names the class to run."""

import sys
from typing import Any

from pystorm import (  # type: ignore[import-not-found]
    BatchingBolt,
    Bolt,
    ReliableSpout,
    TicklessBatchingBolt,
    Tuple,
)


class Numbers(ReliableSpout):  # type: ignore[misc]
    """Emits 0 to 19, and exits once all are acked."""

    next_number = 0

    def next_tuple(self) -> None:
        if self.next_number < 20:
            self.emit([self.next_number], tup_id=self.next_number, need_task_ids=True)
            self.next_number += 1
        elif not self.unacked_tuples:
            sys.exit(0)


class Picky(Bolt):  # type: ignore[misc]
    """Raises at each multiple of 5 the first time that it comes, and carries on."""

    exit_on_exception = False

    def initialize(self, _conf: Any, _context: Any) -> None:
        self.refused: set[int] = set()

    def process(self, tup: Tuple) -> None:
        if tup.values.n % 5 == 0 and tup.values.n not in self.refused:
            self.refused.add(tup.values.n)
            raise ValueError("not yet")
        self.emit([tup.values.n], need_task_ids=True)


class SumByParity(BatchingBolt):  # type: ignore[misc]
    ticks_between_batches = 3

    def group_key(self, tup: Tuple) -> int:
        return int(tup.values.n) % 2

    def process_batch(self, key: int, tups: list[Tuple]) -> None:
        self.emit([key, sum(tup.values.n for tup in tups)])


class SumOnTimer(TicklessBatchingBolt):  # type: ignore[misc]
    secs_between_batches = 0.5

    def process_batch(self, _key: None, tups: list[Tuple]) -> None:
        self.emit([sum(tup.values.n for tup in tups)])


if __name__ == "__main__":
    globals()[sys.argv[1]]().run()
