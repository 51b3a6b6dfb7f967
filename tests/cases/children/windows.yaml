config: {topology.max.spout.pending: 1}
spouts:
  - {id: rows, type: values, options: {fields: [ts], rows: [1000, 1500, 2100, 2050, 4000]}}
bolts:
  - {id: child, type: shell, parallelism: 2, options: {command: [python3, child.py, echo], fields: [ts]}}
  - {id: count, type: aggregate, options: {compute: {n: count()}, window: {length: 1s, time: ts, lag: 100ms}}}
streams:
  - {from: rows, to: child}
  - {from: child, to: count, combine: true}
