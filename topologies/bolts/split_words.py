"""A bolt that emits the words of a line. pystorm anchors them and acks the line."""

import re

from pystorm import Bolt, Tuple  # type: ignore[import-not-found]


class SplitWords(Bolt):  # type: ignore[misc]
    def process(self, tup: Tuple) -> None:
        for word in re.findall(r"\w+", tup.values.line.lower()):
            self.emit([word])


if __name__ == "__main__":
    SplitWords().run()
