cases:
  - name: windows are [start, end), and empty ones emit nothing
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, -1], [a, 0], [a, 999], [a, 1000], [a, 86400000]]}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, time: ts}}}
      streams:
        - {from: rows, to: count}
    expect: |
      -1000	0	a	1
      0	1000	a	2
      1000	2000	a	1
      86400000	86401000	a	1

  - name: a sliding window counts a tuple in each window that holds it
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, 500], [a, 1500]]}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 2s, slide: 1s, time: ts}}}
      streams:
        - {from: rows, to: count}
    expect: |
      -1000	1000	a	1
      0	2000	a	2
      1000	3000	a	1

  - name: slide alone gives running totals, to the last pane of any key
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, 1500], [b, 3500], [a, 1600]]}}
      bolts:
        - {id: count, type: counter, options: {window: {slide: 1s, time: ts}}}
      streams:
        - {from: rows, to: count}
    ordered: false
    expect: |
      1000	2000	a	2
      1000	3000	a	2
      1000	4000	a	2
      1000	4000	b	1

  - name: csv shows the bounds as times
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, 1798192800250]]}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 500ms, time: ts}}}
      streams:
        - {from: rows, to: count}
    args: [--format, csv]
    expect: |
      window_start,window_end,key,count
      2026-12-25T10:00:00Z,2026-12-25T10:00:00.500Z,a,1

  - name: a time that is no int is a bad record
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, 1], [a, soon]]}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, time: ts}}}
      streams:
        - {from: rows, to: count}
    status: 1
    stderr: ['row 2 of "rows"', '"ts" is "soon", not a time', types]

  - name: a combiner's bad records are tallied as its bolt's
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, 1], [a, 1.5], [a, null]]}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, time: ts}}}
      streams:
        - {from: rows, to: count, combine: true}
    args: [--on-error, skip]
    expect: |
      0	1000	a	1
    stats: {count.skipped: 2}

  - name: and reach the reader of its errors
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, null]]}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, time: ts}}}
        - {id: bad, type: printer}
      streams:
        - {from: rows, to: count, combine: true}
        - {from: count, to: bad, grouping: {streamId: errors}}
    expect: |
      a\t	row 1 of "rows": "ts" is null, not a time in milliseconds

  - name: a late tuple goes to the stream late, and is tallied and warned of
    topology: |
      spouts:
        - {id: early, type: generator, options: {keys: 1, phases: [{rate: 1, for: 4s}]}}
      bolts:
        - {id: shift, type: map, options: {set: {ts: "seq == 3 and 100 or ts"}}}
        - {id: count, type: counter, options: {window: {length: 1s, time: ts, lag: 0s}}}
        - {id: late, type: printer}
      streams:
        - {from: early, to: shift}
        - {from: shift, to: count}
        - {from: count, to: late, grouping: {streamId: late}}
    simulate: true
    ordered: false
    expect: |
      0	1000	k0	1
      1000	2000	k0	1
      k0	3	100
      2000	3000	k0	1
    stderr: [late tuple, 'raise "lag"']
    stats: {count.late: 1}

  - name: the slowest source holds windows open
    topology: |
      spouts:
        - {id: busy, type: generator, options: {keys: 1, phases: [{rate: 1, for: 10s}]}}
        - {id: quiet, type: values, options: {fields: [key, ts], rows: [[q, 0]], after: 8s}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 5s, time: ts, lag: 0s}}}
      streams:
        - {from: busy, to: count}
        - {from: quiet, to: count}
    simulate: true
    ordered: false
    expect: |
      0	5000	k0	5
      0	5000	q	1
      5000	10000	k0	5
    stats: {count.late: 0}

  - name: unless it has been silent for idle
    topology: |
      spouts:
        - {id: busy, type: generator, options: {keys: 1, phases: [{rate: 1, for: 10s}]}}
        - {id: quiet, type: values, options: {fields: [key, ts], rows: [[q, 0]], after: 8s}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 5s, time: ts, lag: 0s, idle: 3s}}}
      streams:
        - {from: busy, to: count}
        - {from: quiet, to: count}
    simulate: true
    expect: |
      0	5000	k0	5
      5000	10000	k0	5
    stats: {count.late: 1}

  - name: the clock closes windows
    topology: |
      spouts:
        - {id: load, type: generator, options: {keys: 1, phases: [{rate: 100, for: 2s}, {rate: 0, for: 2s}, {rate: 10, for: 500ms}]}}
      bolts:
        - {id: count, type: counter, parallelism: 2, options: {window: {length: 1s}}}
      streams:
        - {from: load, to: count}
    simulate: true
    expect: |
      0	1000	k0	100
      1000	2000	k0	100
      4000	5000	k0	5

  - name: and does so alike behind combiners
    topology: |
      spouts:
        - {id: load, type: generator, options: {keys: 1, phases: [{rate: 100, for: 2s}, {rate: 0, for: 2s}, {rate: 10, for: 500ms}]}}
      bolts:
        - {id: count, type: counter, parallelism: 2, options: {window: {length: 1s}}}
      streams:
        - {from: load, to: count, combine: true}
    simulate: true
    expect: |
      0	1000	k0	100
      1000	2000	k0	100
      4000	5000	k0	5

  - name: running totals by the clock
    topology: |
      spouts:
        - {id: load, type: generator, options: {keys: 1, phases: [{rate: 100, for: 2s}, {rate: 0, for: 2s}, {rate: 10, for: 500ms}]}}
      bolts:
        - {id: count, type: counter, options: {window: {slide: 2s}}}
      streams:
        - {from: load, to: count}
    simulate: true
    expect: |
      0	2000	k0	200
      0	4000	k0	200
      0	6000	k0	205

  - name: filter and map keep the windows for a ranker
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, 1], [b, 2], [b, 3], [c, 4], [c, 5], [c, 6], [a, 1001]]}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, time: ts}}}
        - {id: some, type: filter, options: {where: "key ~= 'c'"}}
        - {id: loud, type: map, options: {set: {key: "key:upper()"}, keep: [count]}}
        - {id: best, type: ranker, options: {top: 1}}
      streams:
        - {from: rows, to: count}
        - {from: count, to: some}
        - {from: some, to: loud}
        - {from: loud, to: best}
    expect: |
      0	1000	2	B
      1000	2000	1	A

  - name: an aggregate works inside the windows of its input
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: [[a, 1], [b, 2], [b, 3], [a, 1001]]}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, time: ts}}}
        - {id: all, type: aggregate, options: {compute: {keys: count(), most: max(count)}}}
      streams:
        - {from: rows, to: count}
        - {from: count, to: all}
    expect: |
      0	1000	2	2
      1000	2000	1	1

  - name: a length that is no multiple of the slide is refused
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: []}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 5s, slide: 2s}}}
      streams:
        - {from: rows, to: count}
    status: 2
    stderr: ['"length" must be a multiple of "slide"']

  - name: a window with no extent is refused
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: []}}
      bolts:
        - {id: count, type: counter, options: {window: {time: ts}}}
      streams:
        - {from: rows, to: count}
    status: 2
    stderr: ['a window needs "length", "slide" or both']

  - name: lag without time is refused
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: []}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, lag: 1s}}}
      streams:
        - {from: rows, to: count}
    status: 2
    stderr: ['"lag" needs "time"']

  - name: idle without lag is refused
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: []}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, time: ts, idle: 1s}}}
      streams:
        - {from: rows, to: count}
    status: 2
    stderr: ['"idle" needs']

  - name: a window below a millisecond is refused
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: []}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 50us}}}
      streams:
        - {from: rows, to: count}
    status: 2
    stderr: ['at least 1ms']

  - name: too many windows for a tuple is refused
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: []}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1d, slide: 1ms}}}
      streams:
        - {from: rows, to: count}
    status: 2
    stderr: ['past the limit of 100000']

  - name: a misspelt key of a window is refused
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: []}}
      bolts:
        - {id: count, type: counter, options: {window: {lenght: 1s}}}
      streams:
        - {from: rows, to: count}
    status: 2
    stderr: ['did you mean "length"?']

  - name: a window on a running counter is refused
    topology: |
      config: {storm-run.batch.size: 1}
      spouts:
        - {id: rows, type: values, options: {fields: [key, ts], rows: []}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 1s, time: ts}, running: true}}
      streams:
        - {from: rows, to: count}
    status: 2
    stderr: ['"window" cannot go with "running"']

  - name: a spout that waits for another is silent too
    topology: |
      spouts:
        - {id: busy, type: generator, options: {keys: 1, phases: [{rate: 1, for: 10s}]}}
        - {id: quiet, type: values, options: {fields: [key, ts], rows: [[q, 0]], after: busy}}
      bolts:
        - {id: count, type: counter, options: {window: {length: 5s, time: ts, lag: 0s, idle: 3s}}}
      streams: [{from: busy, to: count}, {from: quiet, to: count}]
    simulate: true
    stats: {count.late: 1}

  - name: a time in seconds that is not typed would land in 1970
    topology: |
      spouts: [{id: rows, type: values, options: {fields: [k, ts], rows: [[a, 1772442301]]}}]
      bolts: [{id: count, type: counter, options: {window: {length: 1m, time: ts}}}]
      streams: [{from: rows, to: count}]
    status: 1
    stderr: ['"ts" is 1772442301, not a time in milliseconds', types]
  - name: with no window, a counter totals the windows of its input
    topology: &across |
      spouts: [{type: values, options: {fields: [k, ts], rows: [[a, 100], [a, 1100], [b, 1200], [a, 2500]]}}]
      bolts:
        - {type: counter, options: {by: k, window: {length: 1s, time: ts, lag: 0s}}}
        - {id: all, type: counter, options: {by: k, weight: count, window: none}}
    ordered: false
    expect: "a\t3\nb\t1\n"
  - name: with no window, a ranker ranks across the windows of its input
    topology: *across
    args: [--set, all.type=ranker, --set, "all.options={top: 1, order-by: window_end, window: none}"]
    expect: "2000\t3000\ta\t1\n"
  - {name: no other word is a window, topology: *across, args: [--set, all.options.window=all], status: 2, stderr: ['"window"', or none]}
  - name: with no window, a running counter goes on across the windows of its input
    topology: *across
    args: [--set, all.options.running=true]
    ordered: false
    expect: "a\t1\na\t2\nb\t1\na\t3\n"
