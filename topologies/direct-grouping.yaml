# A direct grouping: the sender names the task that gets each tuple. This normalizer goes by the word's
# first letter in upper case. Each row shows the task that got the word.
#   storm-run topologies/direct-grouping.yaml topologies/data/storm.txt
name: direct-grouping

spouts:
  - {id: read, type: line-reader}

bolts:
  - {id: split, type: normalizer, options: {direct: true}}
  - {id: print, type: printer, parallelism: 3, options: {with-task: true}}

streams:
  - {from: read, to: split, grouping: shuffle}
  - {from: split, to: print, grouping: direct}
