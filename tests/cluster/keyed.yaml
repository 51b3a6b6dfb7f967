# Each keyed operator feeds the next, by event time.
spouts:
  - {id: clicks, type: csv-reader, options: {fields: [user, ts], types: {ts: int}, paths: clicks.csv}}
  - {id: sales, type: csv-reader, options: {fields: [user, ts], types: {ts: int}, paths: sales.csv}}
bolts:
  - {id: once, type: dedupe, parallelism: 2, options: {by: user, within: 1s, time: ts, lag: 500ms}}
  - id: join
    type: stream-join
    parallelism: 3
    options:
      inputs: [{from: once, key: user}, {from: sales, key: user, prefix: sale_}]
      within: [0s, 2s]
      time: ts
      lag: 500ms
      memory: 64KiB
  - id: remind
    type: script
    parallelism: 2
    options:
      by: user
      time: ts
      lag: 0s
      fields: [user, ts]
      lua: |
        function process(t) set_timer(t.ts + 3000) end
        function timer(key, ms) emit(key[1], ms) end
  - {id: visits, type: counter, parallelism: 2, options: {by: user, window: {gap: 5s, time: ts, lag: 0s}}}
  - id: peaks
    type: aggregate
    options: {compute: {visits: count(), longest: max(count)}, window: {length: 10s, time: window_start}}
  - {id: print, type: printer}
streams:
  - {from: clicks, to: once}
  - {from: once, to: join}
  - {from: sales, to: join}
  - {from: join, to: remind}
  - {from: remind, to: visits}
  - {from: visits, to: peaks}
  - {from: peaks, to: print}
