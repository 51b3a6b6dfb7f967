spouts:
  - {id: read, type: csv-reader, options: {fields: [ts, key, value], types: {ts: int, value: int}}}
bolts:
  - id: total
    type: aggregate
    parallelism: 2
    options:
      by: key
      compute: {result: sum(value)}
      window: {length: 1m, slide: 1s, time: ts, lag: 2s}
  - {id: print, type: printer}
streams:
  - {from: read, to: total}
  - {from: total, to: print}
