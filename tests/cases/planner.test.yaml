# Parts that are each well formed, but do not fit together.
topology: ../../topologies/word-count.yaml
cases:
  - {name: no spout, topology: "name: idle\n", status: 2, stderr: a topology needs at least one spout}
  - name: an id used twice
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: read, type: printer}]
    status: 2
    stderr: 'topology.yaml:2:14: the id "read" is already used on line 1'
  - name: a bolt among the spouts
    topology: |
      spouts: [{id: count, type: counter}]
    status: 2
    stderr: ["topology.yaml:1:28: ", is a bolt]
  - name: a stream from nowhere, a stream into a spout and a bolt without input
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: split, type: normalizer}, {id: idle, type: counter}]
      streams:
        - {from: raed, to: split}
        - {from: split, to: read}
    status: 2
    stderr:
      - 'topology.yaml:4:12: there is no component "raed"'
      - 'topology.yaml:5:23: "read" is a spout, which takes no input'
      - the bolt "idle" has no input
  - name: a cycle is printed
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: a, type: normalizer}, {id: b, type: normalizer}]
      streams: [{from: read, to: a}, {from: a, to: b}, {from: b, to: a}]
    status: 2
    stderr: ["the streams form a cycle: ", a -> b]
  - name: a stream out of a sink
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: a, type: printer}, {id: b, type: printer}]
      streams: [{from: read, to: a}, {from: a, to: b}]
    status: 2
    stderr: it is a sink, which emits nothing
  - name: a stream written twice
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: print, type: printer}]
      streams:
        - {from: read, to: print}
        - {from: read, to: print}
    status: 2
    stderr: ["topology.yaml:5:5: ", this stream repeats the one on line 4]
  - name: groupings that lack something or have too much
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: a, type: discard}, {id: b, type: discard}, {id: c, type: discard}, {id: d, type: discard}]
      streams:
        - {from: read, to: a, grouping: {type: fields, args: [lien]}}
        - {from: read, to: b, grouping: fields}
        - {from: read, to: c, grouping: {type: shuffle, args: [line]}}
        - {from: read, to: d, grouping: {type: custom, name: first-leter}}
    status: 2
    stderr:
      - "topology.yaml:4:57: "
      - did you mean "line"?
      - the fields to group by
      - only a grouping of type fields, partial-key or custom takes
      - did you mean "first-letter"?
  - name: a stream that the sender does not have
    args: [--set, read.options.stream=lines]
    status: 2
    stderr: set the grouping's streamId
  - name: a direct sender needs a direct grouping
    args: [--set, split.options.direct=true]
    status: 2
    stderr: so this grouping must be direct
  - name: a direct grouping needs a direct sender
    topology: ../../topologies/direct-grouping.yaml
    args: [--set, split.options.direct=false]
    status: 2
    stderr: a direct grouping needs a sender that names its receivers
  - name: combine into a bolt that cannot merge
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: split, type: normalizer}]
      streams: [{from: read, to: split, combine: true}]
    status: 2
    stderr: 'topology.yaml:3:44: cannot combine into "split"'
  - name: combine into a running counter
    topology: ../../topologies/top-words.yaml
    args: [--set, "count.options={running: true}"]
    status: 2
    stderr: cannot combine into "count"
  - {name: an option names no field, args: [--set, count.options.by=wrod], status: 2, stderr: 'did you mean "word"?'}
  - {name: an option's choice, args: [--set, split.options.mode=word], status: 2, stderr: 'did you mean "words"?'}
  - name: two fields of one name
    args: [--set, "split.options={as: line, keep: line}"]
    status: 2
    stderr: would emit two fields named "line"
  - {name: after names no spout, args: [--set, read.options.after=soon], status: 2, stderr: the id of a spout}
  - name: spouts that wait for each other
    topology: ../../topologies/signals.yaml
    args: [--set, old-text.options.after=new-text]
    status: 2
    stderr: forms a cycle, so none would start
  - name: two readers of stdin
    topology: ../../topologies/signals.yaml
    args: [--input, old-text=-]
    status: 2
    stderr: would all read stdin
  - {name: --input names no reader, args: [--input, raed=x], status: 2, stderr: there is no reader "raed"}
