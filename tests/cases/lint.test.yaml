# Warnings of topologies that run, but give wrong answers.
cases:
  - name: a key split over tasks
    topology: &shuffled |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: count, type: counter, parallelism: 2}]
      streams: [{from: read, to: count, grouping: shuffle}]
    stderr:
      - "topology.yaml:3:45: "
      - this grouping splits a key over the 2 tasks of "count", and nothing after it merges
      - "use grouping: {type: fields, args: [line]}"
  - name: a top of partial counts
    topology: *shuffled
    args: [--set, count.options.top=3]
    stderr: so its "top" cuts partial counts
  - name: a grouping by a field outside the key
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1}}]
      bolts: [{id: count, type: counter, parallelism: 2}]
      streams: [{from: load, to: count, grouping: {type: fields, args: [key, seq]}}]
    stderr: splits a key
  - name: two inputs that place one key differently
    topology: |
      spouts:
        - {id: a, type: generator, options: {count: 1}}
        - {id: b, type: generator, options: {count: 1}}
      bolts: [{id: count, type: counter, parallelism: 2}]
      streams: [{from: a, to: count}, {from: b, to: count, grouping: global}]
    stderr: splits a key
  - name: all into a sum
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: count, type: counter, parallelism: 3}]
      streams: [{from: read, to: count, grouping: all}]
    stderr: with the grouping all, each tuple counts 3 times in "count"
  - name: a parallel last ranker
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: count, type: counter}, {id: rank, type: ranker, parallelism: 2}]
      streams: [{from: read, to: count}, {from: count, to: rank, grouping: shuffle}]
    stderr: ['"rank" is the last ranker', "use grouping: global"]
  - name: a top below the last one
    topology: ../../topologies/top-words.yaml
    args: [--set, count.options.top=2]
    stderr: ['the "top" of "count" is 2, below the 5 of "rank"', raise it to 5]
  - name: signals that reach only one task
    topology: |
      spouts:
        - {id: read, type: line-reader}
        - {id: refresh, type: values, options: {stream: signals, fields: action, rows: [[refreshCache]]}}
      bolts: [{id: count, type: counter, parallelism: 2}]
      streams:
        - {from: read, to: count}
        - {from: refresh, to: count, grouping: {type: shuffle, streamId: signals}}
    stderr: [each signal reaches only one of the 2 tasks, use the grouping all]
  - name: a spout that nobody reads
    topology: |
      spouts: [{id: read, type: line-reader}]
    stderr: no stream reads the spout "read"
