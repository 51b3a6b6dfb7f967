spouts:
  - {id: read, type: kafka-reader, options: {brokers: "127.0.0.1:9092", topic: english, until-end: true}}
bolts:
  - {id: print, type: printer}
streams:
  - {from: read, to: print}
