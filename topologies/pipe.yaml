# Counts the words of the lines that mention rain, which grep picks out:
#   storm-run topologies/pipe.yaml topologies/data/storm.txt
name: pipe

spouts:
  - {id: read, type: line-reader}

bolts:
  # Each task has a grep of its own. For a live input, add --line-buffered.
  - id: rainy
    type: pipe
    parallelism: 2
    options: {command: [grep, --ignore-case, --word-regexp, rain]}
  - {id: split, type: normalizer}
  - {id: count, type: counter}
  - id: print
    type: printer
    options: {sort: [-count, word]}

streams:
  - {from: read, to: rainy}
  - {from: rainy, to: split}
  - {from: split, to: count}
  - {from: count, to: print}
