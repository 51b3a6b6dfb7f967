spouts:
  - id: read
    type: kafka-reader
    options: {brokers: "127.0.0.1:9092", topic: english, until-end: true, fields: [key, value, headers, timestamp]}
bolts:
  - id: write
    type: kafka-writer
    options: {brokers: "127.0.0.1:9092", topic: copy, key: key, value: value, headers: headers, timestamp: timestamp}
