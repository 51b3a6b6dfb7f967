spouts:
  - {id: read, type: csv-reader, options: {fields: [ts, key], types: {ts: int}}}
bolts:
  - id: count
    type: counter
    parallelism: 2
    options:
      by: key
      top: 10
      window: {length: 5m, time: ts, lag: 2s}
streams:
  - {from: read, to: count}
