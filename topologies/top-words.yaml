# The five most frequent words of a text, without the little ones:
#   storm-run topologies/top-words.yaml topologies/data/storm.txt
name: top-words

spouts:
  - {id: read, type: line-reader}

bolts:
  - id: split
    type: normalizer
    parallelism: 2
    options:
      stop-words: [a, and, in, of, "on", the, to, was]
  # Each counter has whole counts, so the best five of all are among the best five of each.
  - {id: count, type: counter, parallelism: 4, options: {top: 5}}
  - {id: rank, type: ranker, options: {top: 5, rank-field: place}}

streams:
  - {from: read, to: split, grouping: shuffle}
  # With combine, each normalizer adds up its words before it sends them.
  - {from: split, to: count, grouping: {type: fields, args: [word]}, combine: true}
  - {from: count, to: rank, grouping: global}
