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
  - name: all into a bolt before a sum
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1}}]
      bolts:
        - {id: a, type: work, parallelism: 3}
        - {id: b, type: counter}
      streams: [{from: load, to: a, grouping: all}, {from: a, to: b}]
    stderr: 'each tuple counts 3 times in "b"'
  - name: partial counts that are merged by their greatest
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1}}]
      bolts:
        - {id: a, type: counter, parallelism: 3}
        - {id: b, type: aggregate, options: {by: key, compute: {n: max(count)}}}
      streams: [{from: load, to: a, grouping: shuffle}, {from: a, to: b}]
    stderr: 'nothing after it merges'
  - name: partial results that cannot be merged
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1}}]
      bolts:
        - {id: a, type: aggregate, parallelism: 3, options: {compute: {n: distinct(key)}}}
        - {id: b, type: aggregate, options: {compute: {n: sum(n)}}}
      streams: [{from: load, to: a, grouping: shuffle}, {from: a, to: b}]
    stderr: 'nothing after it merges'
  - name: partial counts that also go to a ranker
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1}}]
      bolts:
        - {id: a, type: counter, parallelism: 3}
        - {id: b, type: counter, options: {weight: count}}
        - {id: c, type: ranker}
      streams: [{from: load, to: a, grouping: shuffle}, {from: a, to: b}, {from: a, to: c}]
    stderr: 'nothing after it merges'
  - name: a top before a ranking of each group
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1}}]
      bolts:
        - {id: a, type: counter, options: {by: [key, seq], top: 10}}
        - {id: b, type: ranker, options: {by: key}}
      streams: [{from: load, to: a, grouping: shuffle}, {from: a, to: b}]
    stderr: 'is not for each "key"'
  - name: a top before a ranking by another field
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1}}]
      bolts:
        - {id: a, type: counter, options: {by: [key, seq], top: 10}}
        - {id: b, type: ranker, options: {order-by: seq}}
      streams: [{from: load, to: a, grouping: shuffle}, {from: a, to: b}]
    stderr: 'goes by "count", unlike that of "b"'
  - name: a filter of partial counts
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - {id: part, type: counter, parallelism: 2}
        - {id: common, type: filter, options: {where: count > 5}}
        - {id: total, type: counter, options: {weight: count}}
      streams:
        - {from: read, to: part, grouping: shuffle}
        - {from: part, to: common}
        - {from: common, to: total}
    stderr: ['"common" goes by "count", which is only one task''s part', move it behind "total"]
  - name: a bolt whose rows nobody reads
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: count, type: counter}, {id: print, type: printer}]
      streams: [{from: read, to: count}, {from: read, to: print}]
    stderr: [no stream reads the rows of "count", to a printer]
  - name: an endless spout before a total of all its input
    topology: &followed |
      spouts: [{id: read, type: line-reader, options: {follow: true, paths: lint.test.yaml}}]
      bolts: [{id: pass, type: filter, options: {where: "true"}}, {id: wait, type: counter}]
      streams: [{from: read, to: pass}, {from: pass, to: wait}]
    args: [--duration, 1ms, --set, pass.options.where=line == nil]
    stderr: ['"wait" emits nothing until its input ends, but "read" never ends', give it a "window"]
  - name: and before a sort
    topology: *followed
    args: [--duration, 1ms, --set, pass.options.where=line == nil, --set, wait.type=printer, --set, wait.options.sort=line]
    stderr: leave out "sort"
