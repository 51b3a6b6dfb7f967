"""Components written on Storm's own storm.py. The first argument names the class to run."""

import sys

import storm  # type: ignore[import-not-found]


class Sentences(storm.Spout):  # type: ignore[misc]
    """Emits two sentences, and exits once both are acked."""

    def __init__(self) -> None:
        self.unsent = ["the cow", "the moon"]
        self.unacked = set(self.unsent)

    def nextTuple(self) -> None:
        if not self.unacked:
            sys.exit(0)
        if self.unsent:
            sentence = self.unsent.pop()
            storm.emit([sentence], id=sentence)

    def ack(self, sentence: str) -> None:
        self.unacked.remove(sentence)


class Split(storm.BasicBolt):  # type: ignore[misc]
    def process(self, tup: storm.Tuple) -> None:
        for word in tup.values[0].split():
            storm.emit([word])


class Broken(storm.Spout):  # type: ignore[misc]
    def nextTuple(self) -> None:
        raise KeyError("no such queue")


if __name__ == "__main__":
    globals()[sys.argv[1]]().run()
