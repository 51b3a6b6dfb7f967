cases:
  - name: dedupe passes the first of each key in the source's order
    topology: &dedupe |
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, 1000], [b, 5], [a, 0], [a, 999], [a, 1000]]}}
      bolts:
        - {id: spread, type: filter, parallelism: 3, options: {where: "true"}}
        - {id: once, type: dedupe, parallelism: 2, options: {by: key}}
        - {id: print, type: printer, options: {sort: [key, ts]}}
      streams: [{from: rows, to: spread}, {from: spread, to: once}, {from: once, to: print}]
    expect: "a\t1000\nb\t5\n"
  - name: by default its key is all fields
    topology: *dedupe
    args: [--set, "once.options={}"]
    expect: "a\t0\na\t999\na\t1000\nb\t5\n"
  - name: a tuple exactly within later passes
    topology: *dedupe
    args: [--set, once.options.time=ts, --set, once.options.within=1s]
    expect: "a\t0\na\t1000\nb\t5\n"
  - name: with lag, one that is further behind is late
    topology: *dedupe
    args: [--set, "once.options={time: ts, lag: 995ms}"]
    expect: "a\t999\na\t1000\nb\t5\n"
    stats: {once.late: 1}
  - name: without time, within goes by the clock
    topology: |
      spouts: [{id: load, type: generator, options: {keys: 1, phases: [{rate: 1, for: 6s}]}}]
      bolts:
        - {id: once, type: dedupe, options: {by: key, within: 2500ms}}
        - {id: print, type: printer, options: {fields: [seq]}}
      streams: [{from: load, to: once}, {from: once, to: print}]
    simulate: true
    expect: "0\n3\n"
  - name: a grouping that splits its keys is warned of
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1}}]
      bolts: [{id: once, type: dedupe, parallelism: 2, options: {by: key}}, {id: print, type: printer}]
      streams: [{from: load, to: once, grouping: shuffle}, {from: once, to: print}]
    stderr: splits a key over the 2 tasks of "once"

  - name: match latest takes the newest row at or before the time
    topology: &rates |
      spouts:
        - {id: orders, type: values, options: {fields: [currency, ts], rows: [[eur, 5], [eur, 10], [eur, 25], [null, 25]]}}
        - {id: rates, type: values, options: {fields: [currency, ts, rate], rows: [[eur, 10, 2], [eur, 20, 3], [null, 0, 9]]}}
      bolts:
        - id: join
          type: stream-join
          parallelism: 2
          options:
            inputs: [{from: orders, key: currency}, {from: rates, key: currency, prefix: r_}]
            join: left
            match: latest
            time: ts
        - {id: print, type: printer, options: {fields: [currency, ts, r_rate], sort: [currency, ts, r_rate]}}
      streams: [{from: orders, to: join}, {from: rates, to: join}, {from: join, to: print}]
    expect: "\t25\t\neur\t5\t\neur\t10\t2\neur\t25\t3\n"
  - name: both ends of within are included
    topology: *rates
    args: [--set, join.options.match=all, --set, join.options.join=inner, --set, "join.options.within=[-5ms, 5ms]"]
    expect: "eur\t5\t2\neur\t10\t2\neur\t25\t3\n"
  - name: null keys meet if they are equal
    topology: *rates
    args: [--set, join.options.nulls=equal, --set, join.options.join=inner]
    expect: "\t25\t9\neur\t10\t2\neur\t25\t3\n"
  - name: a backwards within
    topology: *rates
    args: [--set, "join.options.within=[0s, -1m]"]
    status: 2
    stderr: ['"within" is backwards', "write [-1m, 0s]"]
  - name: an outer join that could never emit
    topology: *rates
    args: [--set, join.options.match=all]
    status: 2
    stderr: ["topology.yaml:10:", could never emit an unmatched row]

  - name: timers fire in order of time, each once, and know whether the input has ended
    topology: &timers |
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, 0], [a, 0], [b, 50], [a, 100], [c, 149]]}}
      bolts:
        - id: watch
          type: script
          parallelism: 3
          options:
            by: key
            time: ts
            fields: [key, due, seen, ended]
            lua: |
              function process(t) state.seen = (state.seen or 0) + 1; set_timer(t.ts + 100) end
              function timer(key, ms, ended) emit(key[1], ms, state.seen, ended) end
        - {id: print, type: printer, options: {sort: [due]}}
      streams: [{from: rows, to: watch}, {from: watch, to: print}]
    expect: "a\t100\t3\tfalse\nb\t150\t1\ttrue\na\t200\t3\ttrue\nc\t249\t1\ttrue\n"
  - name: a state is dropped ttl after its last tuple
    topology: *timers
    args: [--set, watch.options.ttl=60ms]
    expect: "a\t100\t1\tfalse\nb\t150\t\ttrue\na\t200\t\ttrue\nc\t249\t\ttrue\n"
  - name: a timer that sets itself for ever still lets the run end
    topology: *timers
    args: [--set, "watch.options.lua=function process(t) set_timer(1000) end function timer(key, ms) emit(key[1], ms, 0, true) set_timer(ms + 1) end"]
    stats: {watch.emitted: 303}
    stderr: a key has set 100 timers since the input ended
  - name: a timer that sets its own time again is the same timer
    topology: *timers
    args: [--set, "watch.options.lua=function process(t) set_timer(60) end function timer(key, ms) emit(key[1], ms, 0, true) set_timer(ms) end"]
    stats: {watch.emitted: 4}
  - name: nor can earlier ones hold time still
    topology: *timers
    args: [--set, "watch.options.lua=function process(t) set_timer(60) end function timer(key, ms) set_timer(ms - 1) end"]
    stderr: in a row whose time had passed
  - name: a stray time passes no timer
    topology: *timers
    args: [--set, watch.options.lag=0s, --set, "rows.options.rows=[[a, 0], [a, 10], [b, 9000000], [a, 105]]"]
    expect: "a\t100\t2\tfalse\na\t110\t3\ttrue\na\t205\t3\ttrue\nb\t9000100\t1\ttrue\n"
  - name: an error in a timer names it
    topology: *timers
    args: [--set, "watch.options.lua=function process(t) set_timer(60) end function timer(key) if key[1] == 'b' then error('no') end end"]
    status: 1
    stderr: in the call of timer({"b"}, 60)
  - name: a local that hides the state is warned of
    topology: *timers
    args: [--set, "watch.options.lua=local state = {} function process(t) end"]
    stderr: the local "state" hides
  - name: without time, timers go by the clock
    topology: |
      spouts: [{id: load, type: generator, options: {keys: 1, phases: [{rate: 1, for: 5s}]}}]
      bolts:
        - id: batch
          type: script
          options:
            by: key
            fields: [tuples]
            lua: |
              function process(t)
                if not state.tuples then set_timer(now() + 2500) end
                state.tuples = (state.tuples or 0) + 1
              end
              function timer() emit(state.tuples); state = nil end
        - {id: print, type: printer}
      streams: [{from: load, to: batch}, {from: batch, to: print}]
    simulate: true
    expect: "3\n2\n"

  - name: a ranker keeps the ties of its last row
    topology: &scores |
      spouts:
        - {id: rows, type: values, options: {fields: [name, score, age], rows: [[a, 9, 30], [b, 7, 41], [c, 7, 20], [d, 1, 5]]}}
      bolts:
        - {id: rank, type: ranker, options: {top: 2, order-by: score, ties: keep}}
        - {id: print, type: printer, options: {fields: [name]}}
      streams: [{from: rows, to: rank}, {from: rank, to: print}]
    expect: "a\nb\nc\n"
  - name: and sorts by several fields
    topology: *scores
    args: [--set, "rank.options={top: 2, sort: [-score, age], ties: keep}"]
    expect: "a\nc\n"
  - name: sort with order-by
    topology: *scores
    args: [--set, "rank.options.sort=[age]"]
    status: 2
    stderr: '"sort" takes the place of "order-by"'
  - name: a printer's fields come in their own order
    topology: *scores
    args: [--set, "print.options={fields: [age, name], format: csv, limit: 1}"]
    expect: "age,name\n30,a\n"

  - name: keys past memory go to disk, and none is lost or counted twice
    topology: |
      spouts: [{id: load, type: generator, options: {count: 30000}}]
      bolts:
        - {id: keys, type: map, options: {set: {key: seq % 10000}, keep: [key]}}
        - {id: count, type: counter, options: {memory: 32KiB}}
        - {id: once, type: dedupe, options: {memory: 32KiB}}
        - {id: total, type: aggregate, options: {compute: {keys: count(), least: min(count), most: max(count)}}}
        - {id: print, type: printer}
        - {id: drop, type: discard}
      streams:
        - {from: load, to: keys}
        - {from: keys, to: count}
        - {from: keys, to: once}
        - {from: count, to: total}
        - {from: total, to: print}
        - {from: once, to: drop}
    expect: "10000\t3\t3\n"
    stats: {once.emitted: 10000, once.spilled_rows: {min: 1}, count.spilled_rows: {min: 1}}
