# Which task gets a tuple. The rows are a task's index and what it got.
cases:
  - name: fields picks the task that Storm picks
    topology: |
      spouts: [{id: keys, type: values, options: {fields: key, rows: [[nathan], [jackson], [😀], [42], [42.0], [-1]]}}]
      bolts: [{id: print, type: printer, parallelism: 2, numTasks: 16, options: {with-task: true}}]
      streams: [{from: keys, to: print, grouping: {type: FIELDS, args: key}}]
    ordered: false
    expect: "3\tnathan\n2\tjackson\n2\t😀\n9\t42\n9\t42.0\n15\t-1\n"
  - name: fields hashes several fields in order
    topology: |
      spouts: [{id: keys, type: values, options: {fields: [n, text], rows: [[1, a]]}}]
      bolts: [{id: print, type: printer, parallelism: 16, options: {with-task: true}}]
      streams: [{from: keys, to: print, grouping: {type: fields, args: [text, n]}}]
    expect: "1\t1\ta\n"
  - name: all reaches every task
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: print, type: printer, parallelism: 2, numTasks: 3, options: {with-task: true}}]
      streams: [{from: read, to: print, grouping: all}]
    stdin: a
    ordered: false
    expect: "0\ta\n1\ta\n2\ta\n"
    stats: {read.emitted: 1, read.transferred: 3}
  - name: global reaches task 0
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: print, type: printer, parallelism: 3, options: {with-task: true}}]
      streams: [{from: read, to: print, grouping: global}]
    stdin: "a\nb\n"
    expect: "0\ta\n0\tb\n"
  - name: shuffle is the default, and is even
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: print, type: printer, parallelism: 3, options: {with-task: true}}]
      streams: [{from: read, to: print}]
    stdin: "a\na\na\n"
    ordered: false
    expect: "0\ta\n1\ta\n2\ta\n"
  - name: none is as shuffle
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: print, type: printer, parallelism: 2, options: {with-task: true}}]
      streams: [{from: read, to: print, grouping: none}]
    stdin: "a\na\n"
    ordered: false
    expect: "0\ta\n1\ta\n"
  - name: local-or-shuffle stays in the sender's worker
    topology: &local |
      config: {topology.workers: 2}
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: print, type: printer, parallelism: 2, options: {with-task: true}}]
      streams: [{from: read, to: print, grouping: LOCAL_OR_SHUFFLE}]
    stdin: "a\na\n"
    expect: "0\ta\n0\ta\n"
    stats: {print.remote: 0}
  - name: local-or-shuffle uses all tasks if none is near
    topology: *local
    args: [--set, config.topology.workers=3]
    stdin: "a\na\n"
    ordered: false
    expect: "0\ta\n1\ta\n"
    stats: {print.remote: 2}
  - name: first-letter goes by UTF-16 unit, and sends empty text to task 0
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: print, type: printer, parallelism: 10, options: {with-task: true}}]
      streams: [{from: read, to: print, grouping: {type: custom, name: first-letter}}]
    stdin: "b\n\né\n😀\n"
    ordered: false
    expect: "8\tb\n0\t\n3\té\n7\t😀\n"
  - name: partial-key splits a key in two, and a second counter merges it
    topology: |
      spouts: [{id: load, type: generator, options: {count: 100, keys: 1}}]
      bolts:
        - {id: part, type: counter, parallelism: 4}
        - {id: total, type: counter, options: {weight: count}}
      streams:
        - {from: load, to: part, grouping: {type: partial_key, args: key}}
        - {from: part, to: total}
    expect: "k0\t100\n"
    stats: {part.emitted: 2}
  - name: combine gives the same counts from fewer tuples
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1000, keys: 1}}]
      bolts: [{id: count, type: counter, parallelism: 2}]
      streams: [{from: load, to: count, combine: true}]
    expect: "k0\t1000\n"
    stats: {load.emitted: 1000, count.executed: {max: 10}}
