spouts: [{id: load, type: generator, options: {count: 3000}}]
bolts:
  - {id: times, type: map, options: {set: {ts: seq * 10}, keep: [ts]}}
  - {id: child, type: shell, parallelism: 2, options: {command: [python3, child.py, echo], fields: [ts]}}
  - {id: count, type: aggregate, options: {compute: {n: count()}, window: {length: 100ms, time: ts, lag: 0s}}}
  - {id: drop, type: discard}
streams: [{from: load, to: times}, {from: times, to: child}, {from: child, to: count}, {from: count, to: drop}]
