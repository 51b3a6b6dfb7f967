# Every operator that keeps state of a file's rows. Its checkpoint was made by
#   storm-run files.yaml --state files
spouts:
  - id: read
    type: csv-reader
    options: {paths: events.csv, fields: [ts, user, price, action], types: {ts: int, price: float}, after: ban}
  - {id: lines, type: line-reader, options: {paths: names.txt}}
  - {id: ban, type: values, options: {stream: signals, fields: [action, value], rows: [[add, u3]], after: lines}}

bolts:
  - {id: allowed, type: blocklist, options: {field: user}}
  - {id: count, type: counter, parallelism: 2, options: {by: user}}
  - {id: sliding, type: counter, options: {by: user, window: {length: 4s, slide: 1s, time: ts, lag: 2s}}}
  - {id: running, type: counter, options: {by: action, window: {slide: 5s, time: ts, lag: 2s}}}
  - id: totals
    type: aggregate
    options:
      by: action
      compute:
        {n: count(), sum: sum(price), low: min(user), high: max(price), mean: mean(price), users: distinct(user), p: p50(price)}
  - {id: dearest, type: ranker, options: {order-by: price, top: 3, by: action}}
  - {id: last-five, type: window-size, options: {length: 5, slide: 7}}
  - id: grouped
    type: co-group
    options: {inputs: [{from: read, key: [user]}, {from: lines, key: [line]}], join: outer, spill-threshold: 2}
  - id: looked-up
    type: hash-join
    options: {inputs: [{from: read, key: [user]}, {from: lines, key: [line]}], join: outer}
  - {id: sorted, type: printer, options: {path: out/sorted.csv, sort: [-price]}}
  - {id: first, type: printer, options: {path: out/first.csv, limit: 25}}
  - {id: print-count, type: printer, options: {path: out/count.csv, sort: user}}
  - {id: print-sliding, type: printer, options: {path: out/sliding.csv}}
  - {id: print-running, type: printer, options: {path: out/running.csv}}
  - {id: print-totals, type: printer, options: {path: out/totals.csv}}
  - {id: print-dearest, type: printer, options: {path: out/dearest.csv}}
  - {id: print-last-five, type: printer, options: {path: out/last-five.csv}}
  - {id: print-grouped, type: printer, options: {path: out/grouped.csv}}
  - {id: print-looked-up, type: printer, options: {path: out/looked-up.csv}}

streams:
  - {from: ban, to: allowed, grouping: {type: all, streamId: signals}}
  - {from: read, to: allowed}
  - {from: allowed, to: count, combine: true}
  - {from: read, to: sliding}
  - {from: read, to: running}
  - {from: read, to: totals}
  - {from: read, to: dearest}
  - {from: read, to: last-five}
  - {from: read, to: grouped}
  - {from: lines, to: grouped}
  - {from: read, to: looked-up}
  - {from: lines, to: looked-up}
  - {from: read, to: sorted}
  - {from: read, to: first}
  - {from: count, to: print-count}
  - {from: sliding, to: print-sliding}
  - {from: running, to: print-running}
  - {from: totals, to: print-totals}
  - {from: dearest, to: print-dearest}
  - {from: last-five, to: print-last-five}
  - {from: grouped, to: print-grouped}
  - {from: looked-up, to: print-looked-up}
