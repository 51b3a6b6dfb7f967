# Visitors keep coming and never return, so whatever outlives its windows shows as growth.
spouts:
  - {id: load, type: generator, options: {phases: [{rate: 2000, for: 20m}], keys: 1000, zipf: 1}}
bolts:
  - {id: visit, type: map, options: {set: {visitor: "'v' .. seq // 20"}}}
  - id: count
    type: counter
    parallelism: 2
    options:
      by: [visitor, key]
      window: {length: 30s, slide: 10s, time: ts, lag: 1s}
  - {id: total, type: aggregate, options: {compute: {tuples: sum(count)}}}
  - {id: print, type: printer}
streams:
  - {from: load, to: visit}
  - {from: visit, to: count}
  - {from: count, to: total}
  - {from: total, to: print}
