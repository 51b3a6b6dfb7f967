# Each key once. They are counted rather than printed.
spouts:
  - {id: read, type: csv-reader, options: {fields: [key], types: {key: int}}}
bolts:
  - {id: keep, type: counter, parallelism: 2, options: {by: key}}
  - {id: total, type: aggregate, options: {compute: {keys: count()}}}
  - {id: print, type: printer}
streams:
  - {from: read, to: keep}
  - {from: keep, to: total, combine: true}
  - {from: total, to: print}
