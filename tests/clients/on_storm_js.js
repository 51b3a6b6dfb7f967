// Components written on Storm's own storm.js. The first argument names the one to run.
const storm = require("storm");

// Emits two sentences, and exits once both are acked. Like many spouts, it does not define `activate`.
class Sentences extends storm.Spout {
  unsent = ["the cow", "the moon"];
  unacked = new Set(this.unsent);

  nextTuple(done) {
    if (this.unacked.size === 0) process.exit(0);
    const sentence = this.unsent.pop();
    if (sentence === undefined) return done();
    this.emit({ tuple: [sentence], id: sentence }, done);
  }

  ack(sentence, done) {
    this.unacked.delete(sentence);
    done();
  }
}

class Split extends storm.BasicBolt {
  process(tuple, done) {
    for (const word of tuple.values[0].split(" ")) this.emit({ tuple: [word], anchorTupleId: tuple.id }, () => {});
    done();
  }
}

// Answers from a callback, as one that asks a database does.
class Later extends storm.BasicBolt {
  process(tuple, done) {
    const answer = () => this.emit({ tuple: tuple.values, anchorTupleId: tuple.id }, () => done());
    setTimeout(answer, tuple.values[0] * 50);
  }
}

new { Sentences, Split, Later }[process.argv[2]]().run();
