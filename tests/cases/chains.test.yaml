topology: |
  spouts: [{type: line-reader}]
  bolts:
    - {type: normalizer, parallelism: auto}
    - {type: filter, options: {where: "#word > 1"}}
    - {id: filter-2, type: work}
    - {type: filter, options: {where: word ~= "of"}}
cases:
  - name: components follow each other, and are named by their types
    stdin: "a bb of cc\n"
    expect: "bb\ncc\n"
    stats: {line-reader.emitted: 1, filter.emitted: 3, filter-2.emitted: 3, filter-3.emitted: 2}
  - {name: a setting finds such a name, args: [--set, filter-3.options.where=word == "of"], stdin: "bb of\n", expect: "of\n"}
  - name: two spouts make no chain
    topology: |
      spouts: [{type: generator}, {type: generator}]
      bolts: [{type: discard}]
    status: 2
    stderr: the bolt "discard" has no input
  - name: a sink ends one
    topology: |
      spouts: [{type: line-reader}]
      bolts: [{type: printer}, {type: counter}]
    status: 2
    stderr: it is a sink
