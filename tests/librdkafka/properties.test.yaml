# What librdkafka says of properties. No case can connect: readers are only simulated, and writers are dry runs.
cases:
  - name: librdkafka checks the properties, each at its place
    topology: |
      spouts: [{id: load, type: generator, options: {count: 5}}]
      bolts:
        - id: write
          type: kafka-writer
          options:
            brokers: localhost:9092
            topic: events
            dry-run: true
            properties:
              linger.ms: 20
              compression.typ: zstd
              security.protocol: TLS
              acks: [1, 2]
              bootstrap.servers: localhost:9093
              enable.auto.commit: true
      streams: [{from: load, to: write}]
    status: 2
    stderr:
      - 'topology.yaml:11:9: librdkafka says: No such configuration property: "compression.typ"'
      - 'topology.yaml:12:9: librdkafka says: Invalid value "TLS"'
      - 'topology.yaml:13:9: the property "acks" must have one value'
      - 'topology.yaml:14:9: the property "bootstrap.servers" cannot be set'
      - use the option "brokers"
      - 'topology.yaml:15:9: the property "enable.auto.commit" cannot be set'
  - name: properties that idempotence forbids are refused, each at its place
    topology: &forbidden |
      spouts: [{id: load, type: generator, options: {count: 5}}]
      bolts:
        - id: write
          type: kafka-writer
          options:
            brokers: localhost:9092
            topic: events
            dry-run: true
            properties:
              acks: 1
              linger.ms: 20
              retries: 0
              max.in.flight: 6
              ssl.ca.location: only-on-the-workers.pem
      streams: [{from: load, to: write}]
    status: 2
    stderr:
      - "topology.yaml:10:9: librdkafka says: `acks` must be set to `all`"
      - "topology.yaml:12:9: librdkafka says: `retries` must be set >= 1"
      - "topology.yaml:13:9: librdkafka says: `max.in.flight` must be set <= 5"
      - "set enable.idempotence: false"
  - name: without idempotence they are the user's choice
    topology: *forbidden
    args: [--set=write.options.properties.enable.idempotence=false]
    stats: {write.executed: 5}
  - name: a reader's properties must go together too
    topology: |
      spouts:
        - {id: read, type: kafka-reader, options: {brokers: "localhost:9092", topic: posts}}
    simulate: true
    args: [--set=read.options.properties.fetch.max.bytes=1000]
    status: 2
    stderr: "`fetch.max.bytes` must be >= `message.max.bytes`"
