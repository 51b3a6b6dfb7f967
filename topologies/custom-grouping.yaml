# A custom grouping from the registry: words with the same first letter go to the same task. Each row shows
# the task that got the word.
#   storm-run topologies/custom-grouping.yaml topologies/data/storm.txt
name: custom-grouping

spouts:
  - {id: read, type: line-reader}

bolts:
  - {id: split, type: normalizer}
  - {id: print, type: printer, parallelism: 3, options: {with-task: true}}

streams:
  - {from: read, to: split, grouping: shuffle}
  - {from: split, to: print, grouping: {type: custom, name: first-letter}}
