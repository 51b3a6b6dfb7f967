topology: |
  spouts:
    - {id: read, type: csv-reader, options: {fields: [ts], types: {ts: int}, header: false}}
  bolts:
    - {id: spread, type: map, parallelism: 3, options: {set: {key: "'a'"}}}
    - {id: count, type: counter, parallelism: 2, options: {by: key, window: {length: 1s, time: ts, lag: 0s}}}
    - {id: print, type: printer, options: {fields: [window_start, window_end, count], sort: [window_end]}}
  streams: [{from: read, to: spread}, {from: spread, to: count}, {from: count, to: print}]
cases:
  - name: a late tuple's warning names the record that moved the time
    stdin: "100\n2500\n2400\n300\n"
    expect: "0\t1000\t1\n2000\t3000\t2\n"
    stderr: ["stdin:4: a late tuple", "that of stdin:2"]
    stats: {count.late: 1}
  - name: a stray time counts in its own window and makes no other late
    stdin: "100\n200\n9000000\n300\n"
    expect: "0\t1000\t3\n9000000\t9001000\t1\n"
    stats: {count.late: 0}
  - name: so does a first one
    stdin: "9000000\n100\n200\n"
    expect: "0\t1000\t2\n9000000\t9001000\t1\n"
  - name: two in a row move the time, to the lesser
    stdin: "100\n200\n9000000\n5000000\n5000001\n300\n"
    expect: "0\t1000\t2\n5000000\t5001000\t2\n9000000\t9001000\t1\n"
    stats: {count.late: 1}
  - name: leap says what is far
    args: [--set, count.options.window.leap=1s]
    stdin: "100\n200\n2500\n300\n"
    expect: "0\t1000\t3\n2000\t3000\t1\n"
  - name: running totals skip a long gap
    args: [--set, "count.options.window={slide: 1s, time: ts}"]
    stdin: "100\n2100\n9000000\n"
    expect: "0\t1000\t1\n0\t2000\t1\n0\t3000\t2\n0\t9001000\t3\n"
  - name: tuples exactly a gap apart are one session
    args: [--set, "count.options.window={gap: 1s, time: ts}"]
    stdin: "2001\n0\n1000\n"
    expect: "0\t2000\t2\n2001\t3001\t1\n"
  - name: step gives the window so far, also where nothing was added
    args: [--set, "count.options.window={length: 3s, step: 1s, time: ts}"]
    stdin: "500\n1500\n5100\n"
    expect: "0\t1000\t1\n0\t2000\t2\n0\t3000\t2\n3000\t6000\t1\n"

  - name: the 1,000th late record in a row is a bad one
    topology: &backwards |
      spouts: [{id: load, type: generator, options: {count: 1001, keys: 1}}]
      bolts:
        - {id: turn, type: map, parallelism: 2, options: {set: {ts: "seq == 0 and 5000 or 0"}}}
        - {id: count, type: counter, options: {by: key, window: {length: 1s, time: ts, lag: 0s}}}
        - {id: drop, type: discard}
      streams: [{from: load, to: turn}, {from: turn, to: count}, {from: count, to: drop}]
    status: 1
    stderr: 1,000 records in a row are late
  - name: the 999th is not
    topology: *backwards
    args: [--set, load.options.count=1000]
    stats: {count.late: 999}
  - name: nor is any if late is read, which works behind combine too
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1500, keys: 1}}]
      bolts:
        - {id: turn, type: map, parallelism: 2, options: {set: {ts: "seq == 0 and 5000 or 0"}}}
        - {id: count, type: counter, options: {by: key, window: {length: 1s, time: ts, lag: 0s}}}
        - {id: drop, type: discard}
      streams:
        - {from: load, to: turn}
        - {from: turn, to: count, combine: true}
        - {from: count, to: drop, grouping: {streamId: late}}
    stats: {count.late: 1499, drop.executed: 1499}

  - name: a source that alone holds time back is named
    topology: &quiet |
      spouts:
        - {id: busy, type: generator, options: {keys: 1, phases: [{rate: 1, for: 30s}]}}
        - {id: quiet, type: generator, options: {keys: 1, phases: [{rate: 2, for: 1s}, {rate: 0, for: 28s}, {rate: 1, for: 1s}]}}
      bolts:
        - {id: count, type: counter, options: {by: key, window: {length: 5s, time: ts, lag: 0s}}}
        - {id: drop, type: discard}
      streams: [{from: busy, to: count}, {from: quiet, to: count}, {from: count, to: drop}]
    simulate: true
    stderr: ['"quiet"', "alone has held time back for 10 s"]
  - name: with run-on the clock closes the last window of a silent source
    topology: |
      spouts:
        - {id: load, type: generator, options: {keys: 1, phases: [{rate: 2, for: 1s}, {rate: 0, for: 59s}, {rate: 1, for: 1s}]}}
      bolts:
        - id: count
          type: counter
          options: {by: key, window: {length: 5s, time: ts, lag: 0s, idle: 1s, run-on: true}}
        - {id: when, type: script, options: {fields: [count, second], lua: "function process(t) emit(t.count, now() // 1000 % 3600) end"}}
        - {id: print, type: printer}
      streams: [{from: load, to: count}, {from: count, to: when}, {from: when, to: print}]
    simulate: true
    expect: "2\t5\n1\t61\n"
  - name: lag works behind a window, by the end of each result
    topology: |
      spouts: [{id: rows, type: values, options: {fields: [key, ts], rows: [[a, 100], [a, 1900], [a, 2100]]}}]
      bolts:
        - {id: first, type: aggregate, options: {compute: {began: min(ts)}, window: {length: 1s, time: ts, lag: 0s}}}
        - {id: again, type: aggregate, options: {compute: {n: count()}, window: {length: 2s, time: began, lag: 1s}}}
        - {id: print, type: printer}
      streams: [{from: rows, to: first}, {from: first, to: again}, {from: again, to: print}]
    expect: "0\t2000\t2\n2000\t4000\t1\n"

  - {name: an unknown zone, args: [--set, count.options.window.zone=Europe/Berlim], status: 2, stderr: Europe/Berlim}
  - {name: a path is no zone, args: [--set, count.options.window.zone=/etc/localtime], status: 2, stderr: zone}
  - {name: gap with length, args: [--set, count.options.window.gap=1s], status: 2, stderr: '"gap" cannot go with "length"'}
  - {name: step with slide, args: [--set, count.options.window.step=1s, --set, count.options.window.slide=1s], status: 2, stderr: '"step" needs "length", and no "slide"'}
  - {name: run-on without idle, args: [--set, count.options.window.run-on=true], status: 2, stderr: '"run-on" needs "idle"'}
  - {name: months that slide by days, args: [--set, "count.options.window={length: 1mo, slide: 1d}"], status: 2, stderr: months differ in length}

  - name: windows that do not nest are warned of
    topology: &two-windows |
      spouts: [{id: rows, type: values, options: {fields: [key, ts], rows: []}}]
      bolts:
        - {id: first, type: counter, options: {window: {length: 1d, time: ts, lag: 0s}}}
        - {id: second, type: aggregate, options: {compute: {n: sum(count)}}}
        - {id: print, type: printer}
      streams: [{from: rows, to: first}, {from: first, to: second}, {from: second, to: print}]
    args: [--set, "second.options.window={length: 1d, time: window_start, zone: Europe/Berlin}"]
    stderr: some windows of "first" lie across two of these
  - name: so is a total inside each session
    topology: *two-windows
    args: [--set, "first.options.window={gap: 1m, time: ts}"]
    stderr: every session of "first" is one of its own
  - name: and run-on behind a bolt that holds time still
    topology: *two-windows
    args: [--set, "second.options.window={length: 2d, time: window_end, lag: 0s, idle: 1s, run-on: true}"]
    stderr: '"run-on" does nothing here'
  - name: a record with a timely tuple ends a row of late ones
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1200, keys: 1}}]
      bolts:
        - {id: both, type: script, options: {fields: [ts], lua: "function process() emit(5000) emit(0) end"}}
        - {id: count, type: counter, options: {window: {length: 1s, time: ts, lag: 0s}}}
        - {id: drop, type: discard}
      streams: [{from: load, to: both}, {from: both, to: count}, {from: count, to: drop}]
    stats: {count.late: 1199}
