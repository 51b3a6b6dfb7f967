# What needs no broker; the rest is in tests/cluster. No case can connect: readers are only simulated, which
# refuses them, and writers are dry runs.
cases:
  - name: a dry run takes every row and prints none
    topology: &writer |
      spouts: [{id: load, type: generator, options: {count: 5}}]
      bolts:
        - id: write
          type: kafka-writer
          options: {brokers: "localhost:9092", topic: events, key: key, dry-run: true}
      streams: [{from: load, to: write}]
    expect: ""
    stats: {write.executed: 5}
  - name: simulate refuses a reader
    topology: &reader |
      spouts:
        - id: read
          type: kafka-reader
          options: {brokers: "localhost:9092", topic: posts}
    simulate: true
    status: 2
    stderr: cannot simulate the kafka-reader "read", which runs in real time; put a generator with its rate
  - name: a reader's mistakes are all reported
    topology: *reader
    simulate: true
    args: ["--set=read.options={brokers: [], topic: my posts, group: ''}"]
    status: 2
    stderr: ['"brokers" names no broker', '"my posts" is no name of a topic', '"group" is empty']
  - name: a key that is no field
    topology: *writer
    args: [--set=write.options.key=kye]
    status: 2
    stderr: did you mean "key"?
