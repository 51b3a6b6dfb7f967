# Reading a topology file: YAML's traps, the shape of each part, limits and --set.
topology: ../../topologies/word-count.yaml
cases:
  - name: all mistakes come in one pass, each with its place, its line and the nearest name
    topology: |
      spouts:
        - {id: read, type: line-reeder}
      bolts:
        - {id: count, type: counter, paralelism: 2}
      streams:
        - {from: read, to: count, grouping: shufle}
    status: 2
    expect: ""
    stderr:
      - "topology.yaml:2:22: "
      - "- {id: read, type: line-reeder}"
      - did you mean "line-reader"?
      - "topology.yaml:4:32: "
      - did you mean "parallelism"?
      - "topology.yaml:6:39: "
      - did you mean "shuffle"?
  - name: columns count characters, not bytes
    topology: |
      spouts: [{id: ééé, type: nope}]
    status: 2
    stderr: "topology.yaml:1:26: "
  - name: an empty file
    topology: "# nothing\n"
    status: 2
    stderr: the file is empty
  - name: a missing key
    topology: |
      spouts:
        - {id: read}
    status: 2
    stderr: ["topology.yaml:2:5: ", '"type"']
  - name: a repeated key
    topology: |
      name: one
      name: two
    status: 2
    stderr: 'topology.yaml:2:1: the key "name" is repeated'
  - name: a value that turns out to be a comment
    topology: |
      spouts:
        - id: read
          type: line-reader
          options:
            field: #tag
    status: 2
    stderr: ["topology.yaml:5:7: ", '"field"']
  - name: indenting with a tab
    topology: "spouts:\n\t- {id: read, type: line-reader}\n"
    status: 2
    stderr: ["topology.yaml:2:", never tabs]
  - name: a quote that is never closed
    topology: |
      name: "open
      spouts: []
    status: 2
    stderr: "topology.yaml:1:7: this quote is never closed"
  - name: a second document
    topology: "name: one\n---\nname: two\n"
    status: 2
    stderr: one YAML document
  - name: a YAML tag
    topology: "name: !include other.yaml\n"
    status: 2
    stderr: "topology.yaml:1:7: the YAML tag !include means nothing here"
  - name: an alias inside its own anchor
    topology: "config: &self {again: *self}\n"
    status: 2
    stderr: "topology.yaml:1:23: this alias is inside the anchor"
  - name: aliases that multiply past the limit
    topology: |
      config:
        a: &a [x, x, x, x, x, x, x, x, x, x, x, x, x, x, x, x]
        b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
        c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
        d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
        e: [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
    status: 2
    stderr: passes the limit of 1000000 values
  - name: nesting past the limit
    topology: |
      name: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
        ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
    status: 2
    stderr: nested deeper than the limit of 64
  - name: anchors and merges, where a map's own keys win
    topology: |
      spouts:
        - &first {id: one, type: values, options: {fields: word, rows: [[hi]]}}
        - {<<: *first, id: two}
      bolts: [{id: count, type: counter}]
      streams: [{from: one, to: count}, {from: two, to: count}]
    expect: "hi\t2\n"
  - name: a file saved on Windows
    topology: "\uFEFFspouts:\r\n  - id: read\r\n    type: line-reader\r\nbolts: [{id: print, type: printer}]\r\n\
      streams: [{from: read, to: print}]\r\n"
    stdin: hi
    expect: "hi\n"
  - name: lines that end in CR alone
    topology: "# old\rspouts: [{id: read, type: line-reader}]\rbolts: [{id: print, type: printer}]\r\
      streams: [{from: read, to: print}]\n"
    stdin: hi
    expect: "hi\n"
  - name: pasted with its Markdown fence
    topology: "```yaml\nname: pasted\n```\n"
    status: 2
    stderr: remove the Markdown fence
  - name: pasted with a no-break space
    topology: "name:\u00A0pasted\n\nspouts: []\n"
    status: 2
    stderr: line 1 has a no-break space
  - name: an id that Storm keeps for itself
    topology: |
      spouts: [{id: __acker, type: line-reader}]
    status: 2
    stderr: "topology.yaml:1:15: an id cannot be empty or start with __"
  - name: one note lists the keys of Storm that do nothing here
    args: [--set, config.topology.stats.sample.rate=1, --set, config.topology.acker.executors=0]
    stderr: "these keys have no effect here: topology.stats.sample.rate, topology.acker.executors"
  - name: a note says what topology.debug does
    args: [--set, config.topology.debug=true]
    stderr: topology.debug logs no tuples here
  - name: a misspelt key of our own
    args: [--set, config.storm-run.bach.size=3]
    status: 2
    stderr: did you mean "storm-run.batch.size"?

  - {name: no executors, args: [--set, count.parallelism=0], status: 2, stderr: '"parallelism"'}
  - {name: too many tasks, args: [--set, count.numTasks=100000], status: 2, stderr: '"numTasks"'}
  - {name: no queue, args: [--set, config.topology.executor.receive.buffer.size=0], status: 2, stderr: buffer.size}
  - {name: a duration without a unit, args: [--set, count.cost=5], status: 2, stderr: '"cost"'}
  - name: numTasks caps parallelism
    args: [--set, count.parallelism=4, --set, count.numTasks=2]
    stderr: parallelism 4 is capped at numTasks, which is 2

  - name: --set takes YAML, and the last one wins
    args: [--set, "print.options.sort=[count]", --set, "print.options.sort=[-word]"]
    stdin: a b a
    expect: "b\t1\na\t2\n"
  - {name: --set of no component, args: [--set, cont.parallelism=2], status: 2, stderr: 'did you mean "count"?'}
  - {name: --set of no option, args: [--set, count.options.tpo=2], status: 2, stderr: [--set, 'did you mean "top"?']}
  - {name: --set without a value, args: [--set, count.parallelism], status: 2, stderr: expected ID.KEY=VALUE}
  - {name: --set with broken YAML, args: [--set, "print.options.sort=[a"], status: 2, stderr: not valid YAML}
