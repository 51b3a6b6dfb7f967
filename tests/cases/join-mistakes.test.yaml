# Joins that are refused, and those that are warned of.
topology: |
  spouts:
    - {id: a, type: values, options: {fields: [k, v], rows: [[1, 2]]}}
    - {id: b, type: values, options: {fields: [id, w], rows: [[1, 3]]}}
  bolts:
    - {id: join, type: co-group, options: {inputs: [{from: a, key: [k]}, {from: b, key: [id]}]}}
  streams: [{from: a, to: join}, {from: b, to: join}]
cases:
  - name: names that collide
    args: [--set, "b.options.fields=[id, v]"]
    status: 2
    stderr: ["topology.yaml:5:", more than one field named "v", '"prefix"', '"declared-fields"']
  - name: too few declared fields
    args: [--set, "join.options.declared-fields=[x, y, z]"]
    status: 2
    stderr: ['"declared-fields" lists 3 names, but needs 4', "k, v, id, w"]
  - name: too few group fields
    args: [--set, "join.options.compute={n: count()}", --set, join.options.group-fields=x]
    status: 2
    stderr: '"group-fields" lists 1 name, but needs 2'
  - name: keys of unequal width
    args: [--set, "join.options.inputs=[{from: a, key: [k]}, {from: b, key: [id, w]}]"]
    status: 2
    stderr: this key has 2 columns, but that of "a" has 1
  - name: an unknown key, and a position out of range
    args: [--set, "join.options.inputs=[{from: a, key: [kk]}, {from: b, key: [-3]}]"]
    status: 2
    stderr: [has no field "kk", "has 2 fields, so none at position -3"]
  - name: an input without a stream
    args: [--set, "join.options.inputs=[{from: a}, {from: c}]"]
    status: 2
    stderr: no stream leads from "c" to "join"
  - name: a stream that is no input
    args: [--set, "join.options.inputs=[{from: a}]"]
    status: 2
    stderr: ["self-joins: 1", do not list this stream from "b"]
  - name: self-joins of several inputs
    args: [--set, join.options.self-joins=1]
    status: 2
    stderr: needs exactly one entry
  - name: a left join of three
    args: [--set, "join.options.inputs=[{from: a}, {from: b}, {from: b, prefix: x}]", --set, join.options.join=left]
    status: 2
    stderr: "use join: mixed"
  - name: a mixed join with too few flags
    args: [--set, join.options.join=mixed, --set, "join.options.required=[true]"]
    status: 2
    stderr: for each of its 2 inputs
  - name: flags for another join
    args: [--set, "join.options.required=[true, false]"]
    status: 2
    stderr: "is only for join: mixed"
  - name: unknown comparators, and too many
    args: [--set, "join.options.compare=[ignorecase, {lua: valu}]"]
    status: 2
    stderr: ['did you mean "ignore-case"?', 'did you mean "value"?', "lists 2 comparators, but the key has 1 column"]
  - name: keys known to be text and numbers
    topology: |
      spouts: [{id: a, type: line-reader}, {id: b, type: generator, options: {count: 1}}]
      bolts: [{id: join, type: hash-join, options: {inputs: [{from: a}, {from: b, key: seq}]}}]
      streams: [{from: a, to: join}, {from: b, to: join}]
    status: 2
    stderr: [the key "line" of "a" is text and "seq" of "b" is a number, '"types"', '"compare"']
  - name: compute of an unknown field
    args: [--set, "join.options.compute={n: sum(vv)}"]
    status: 2
    stderr: the joined rows have no field "vv"
  - name: a buffer without fields, beside compute
    args: [--set, "join.options.buffer='function group() end'", --set, "join.options.compute={n: count()}"]
    status: 2
    stderr: [needs "fields", makes no joined rows]
  - name: a window without a length
    args: [--set, "join.options.window={slide: 1s}"]
    status: 2
    stderr: needs a "length"
  - name: a time that one input lacks
    args: [--set, "join.options.window={length: 1s, time: v}"]
    status: 2
    stderr: the stream from "b" has no field "v"

  - name: an input that is shuffled
    topology: |
      spouts: [{id: a, type: generator, options: {count: 1}}, {id: b, type: generator, options: {count: 1}}]
      bolts: [{id: join, type: co-group, parallelism: 2, options: {inputs: [{from: a}, {from: b, prefix: b}]}}]
      streams: [{from: a, to: join}, {from: b, to: join, grouping: shuffle}]
    stderr: ["topology.yaml:3:", splits a key of "b", "use grouping: {type: fields, args: [key]}"]
  - name: inputs grouped by the parts of the key in different orders
    topology: |
      spouts: [{id: a, type: generator, options: {count: 1}}, {id: b, type: generator, options: {count: 1}}]
      bolts:
        - id: join
          type: co-group
          parallelism: 2
          options: {inputs: [{from: a, key: [key, seq]}, {from: b, key: [key, seq], prefix: b}]}
      streams: [{from: a, to: join}, {from: b, to: join, grouping: {type: fields, args: [seq, key]}}]
    stderr: '"a" and "b" are grouped differently'
  - name: a custom grouping, which does not see keys as they are compared
    topology: |
      spouts: [{id: a, type: generator, options: {count: 1}}]
      bolts:
        - id: join
          type: co-group
          parallelism: 2
          options: {inputs: [{from: a}, {from: a, prefix: b}], compare: [ignore-case]}
      streams: [{from: a, to: join, grouping: {type: custom, name: first-letter}}]
    stderr: splits a key of "a"
  - name: an outer join of a broadcast input
    topology: &broadcast |
      spouts: [{id: a, type: generator, options: {count: 1}}, {id: b, type: generator, options: {count: 1}}]
      bolts:
        - {id: join, type: co-group, parallelism: 2, options: {inputs: [{from: a}, {from: b, prefix: b}]}}
      streams: [{from: a, to: join, grouping: shuffle}, {from: b, to: join, grouping: all}]
    args: [--set, join.options.join=right]
    stderr: the rows of "b" that it finds unmatched
  - name: compute over keys that are shuffled past a broadcast
    topology: *broadcast
    args: [--set, "join.options.compute={n: count()}"]
    stderr: splits a key of "a"
  - name: every input broadcast
    topology: |
      spouts: [{id: a, type: generator, options: {count: 1}}]
      bolts: [{id: join, type: co-group, parallelism: 2, options: {inputs: [{from: a}, {from: a, prefix: b}]}}]
      streams: [{from: a, to: join, grouping: all}]
    stderr: each of the 2 tasks of "join" emits every joined row
