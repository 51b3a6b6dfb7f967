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
  - name: --set reaches a property whose name has dots
    topology: *writer
    args: [--set=write.options.properties.linger.ms=soon]
    status: 2
    stderr: Invalid value for configuration property "queue.buffering.max.ms"
  - name: a secret on the line of a mistake is masked, and the caret stays in place
    topology: |
      spouts: [{id: load, type: generator, options: {count: 5}}]
      bolts:
        - id: write
          type: kafka-writer
          options:
            brokers: localhost:9092
            topic: events
            dry-run: true
            properties: {sasl.password: "hunter, 2", ssl.key.pasword: hunter3, lingr.ms: 5}
      streams: [{from: load, to: write}]
    status: 2
    stderr: |2
                properties: {sasl.password: ***********, ssl.key.pasword: *******, lingr.ms: 5}
                                                                                   ^
  - name: a secret in --set is masked
    topology: *writer
    args: ["--set=writ.options.properties.sasl.password=hunter2"]
    status: 2
    stderr: "writ.options.properties.sasl.password=*******\n"
  - name: a secret that a message quotes is masked
    topology: *writer
    args: ["--set=write.options.properties=sasl.password=hunter2"]
    status: 2
    stderr: "not \"sasl.password=********\n"
  - name: a line of a private key that breaks the YAML is masked
    topology: |
      spouts: []
      config:
        ssl.key.pem: |
          -----BEGIN PRIVATE KEY-----
      AAAAbbbbCCCCddddEEEEffff0000+/+/AAAAbbbbCCCCddddEEEEffff0000+/+/
    status: 2
    stderr: "    ****************************************************************\n"
