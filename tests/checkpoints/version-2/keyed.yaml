# Every kind of keyed state, in memory and spilled. Its checkpoint was made by
#   storm-run keyed.yaml --state keyed
spouts:
  - {id: read, type: csv-reader, options: {paths: events.csv, fields: [ts, user, price, action], types: {ts: int, price: float}}}

bolts:
  - {id: count, type: counter, parallelism: 2, options: {by: user}}
  - {id: spilled, type: counter, options: {by: [user, action], memory: 1KiB, window: {length: 4s, slide: 1s, time: ts, lag: 2s}}}
  - {id: running, type: counter, options: {by: action, window: {slide: 2s, time: ts, lag: 2s}}}
  - id: so-far
    type: aggregate
    options:
      by: action
      compute:
        {n: count(), sum: sum(price), low: min(user), high: max(price), mean: mean(price), users: distinct(user), p: p50(price)}
      window: {length: 6s, step: 2s, time: ts, lag: 2s, zone: Asia/Kathmandu}
  - {id: visits, type: aggregate, options: {by: user, compute: {n: count()}, window: {gap: 2s, time: ts, lag: 2s}}}
  - {id: dearest, type: ranker, options: {order-by: price, top: 2, ties: keep, window: {length: 6s, slide: 3s, time: ts, lag: 2s}}}
  - {id: once, type: dedupe, options: {by: user, within: 4s, time: ts, lag: 2s, memory: 1KiB}}
  - id: pairs
    type: stream-join
    options:
      inputs: [{from: read, key: user}, {from: once, key: user, prefix: first_}]
      join: left
      within: [-2s, 1s]
      time: ts
      lag: 2s
  - id: grouped
    type: co-group
    options:
      inputs: [{from: read, key: user}, {from: once, key: user, prefix: first_}]
      window: {gap: 1s, time: ts, lag: 2s}
  - id: batches
    type: script
    options:
      by: user
      time: ts
      lag: 2s
      ttl: 1m
      fields: [user, due, prices]
      lua: |
        function process(t)
          if not state.prices then state.prices = {}; set_timer(t.ts + 3000) end
          table.insert(state.prices, t.price)
        end
        function timer(key, ms) emit(key[1], ms, table.concat(state.prices, " ")); state = nil end
  - {id: print-count, type: printer, options: {path: out/count.csv}}
  - {id: print-spilled, type: printer, options: {path: out/spilled.csv}}
  - {id: print-running, type: printer, options: {path: out/running.csv}}
  - {id: print-so-far, type: printer, options: {path: out/so-far.csv}}
  - {id: print-visits, type: printer, options: {path: out/visits.csv}}
  - {id: print-dearest, type: printer, options: {path: out/dearest.csv}}
  - {id: print-pairs, type: printer, options: {path: out/pairs.csv}}
  - {id: print-grouped, type: printer, options: {path: out/grouped.csv}}
  - {id: print-batches, type: printer, options: {path: out/batches.csv}}

streams:
  - {from: read, to: count}
  - {from: read, to: spilled}
  - {from: read, to: running}
  - {from: read, to: so-far}
  - {from: read, to: visits}
  - {from: read, to: dearest}
  - {from: read, to: once}
  - {from: read, to: pairs}
  - {from: read, to: grouped}
  - {from: read, to: batches}
  - {from: once, to: pairs}
  - {from: once, to: grouped}
  - {from: count, to: print-count}
  - {from: spilled, to: print-spilled}
  - {from: running, to: print-running}
  - {from: so-far, to: print-so-far}
  - {from: visits, to: print-visits}
  - {from: dearest, to: print-dearest}
  - {from: pairs, to: print-pairs}
  - {from: grouped, to: print-grouped}
  - {from: batches, to: print-batches}
