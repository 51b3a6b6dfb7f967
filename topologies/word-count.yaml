# Counts the words of a text, largest count first:
#   storm-run topologies/word-count.yaml topologies/data/storm.txt
name: word-count

spouts:
  - {id: read, type: line-reader}

bolts:
  - {id: split, type: normalizer, parallelism: 2}
  - {id: count, type: counter, parallelism: 2}
  - id: print
    type: printer
    options: {sort: [-count, word]}

streams:
  - {from: read, to: split, grouping: shuffle}
  # Every occurrence of a word must reach the same counter.
  - {from: split, to: count, grouping: {type: fields, args: [word]}}
  - {from: count, to: print, grouping: global}
