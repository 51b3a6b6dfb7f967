cases:
  - name: all but count() skip nulls and empty text, and numeric text is its number
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [k, v], rows: [[a, "0.10"], [a, "0.20"], [a, null], [a, ""], [b, 10], [b, "9"], [b, 9.0], [c, null]]}}
      bolts:
        - {id: sum, type: aggregate, options: {by: k, compute: {n: count(), some: count(v), sum: sum(v), mean: mean(v), min: min(v), max: max(v), kinds: distinct(v), mid: p50(v)}}}
      streams:
        - {from: rows, to: sum}
    ordered: false
    expect: |
      a	4	2	0.3	0.15	0.1	0.2	2	0.1
      b	3	3	28.0	9.333333333333334	9	10	3	9
      c	1	0					0	

  - name: and the same with combine
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [k, v], rows: [[a, "0.10"], [a, "0.20"], [a, null], [a, ""], [b, 10], [b, "9"], [b, 9.0], [c, null]]}}
      bolts:
        - {id: sum, type: aggregate, options: {by: k, compute: {n: count(), some: count(v), sum: sum(v), mean: mean(v), min: min(v), max: max(v), kinds: distinct(v), mid: p50(v)}}}
      streams:
        - {from: rows, to: sum, combine: true}
    ordered: false
    expect: |
      a	4	2	0.3	0.15	0.1	0.2	2	0.1
      b	3	3	28.0	9.333333333333334	9	10	3	9
      c	1	0					0	

  - name: no rows still have a count
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [k, v], rows: []}}
      bolts:
        - {id: sum, type: aggregate, options: {compute: {n: count(), total: sum(v)}}}
      streams:
        - {from: rows, to: sum}
    expect: |
      0	

  - name: min, max and distinct take words
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [k, v], rows: [[a, pear], [a, apple], [a, fig], [a, Fig]]}}
      bolts:
        - {id: sum, type: aggregate, options: {compute: {max: max(v), kinds: distinct(v)}}}
      streams:
        - {from: rows, to: sum}
    expect: |
      pear	4

  - name: a word in a sum is a bad record
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [k, v], rows: [[a, 1], [a, many]]}}
      bolts:
        - {id: sum, type: aggregate, options: {compute: {total: sum(v)}}}
      streams:
        - {from: rows, to: sum}
    status: 1
    stderr: ['row 2 of "rows"', '"v" is "many", not a number']

  - name: a skipped record counts in none of the results
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [k, v], rows: [[a, 1], [a, many], [a, 2]]}}
      bolts:
        - {id: sum, type: aggregate, options: {compute: {n: count(), total: sum(v)}}}
      streams:
        - {from: rows, to: sum}
    args: [--on-error, skip]
    expect: |
      2	3
    stats: {sum.skipped: 1}

  - name: a sum that overflows is an error
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [k, v], rows: [[a, 9223372036854775807], [a, 1]]}}
      bolts:
        - {id: sum, type: aggregate, options: {compute: {total: sum(v)}}}
      streams:
        - {from: rows, to: sum}
    status: 1
    stderr: ['"total" overflows']

  - name: mistakes in compute are all reported
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [k, v], rows: []}}
      bolts:
        - {id: sum, type: aggregate, options: {compute: {a: summ(v), b: sum(w), c: max(), d: v, e: p101(v)}}}
      streams:
        - {from: rows, to: sum}
    status: 2
    stderr: ['did you mean "sum"?', 'no field "w"', max needs a field, a call such as, 'unknown function "p101"']

  - name: work repeats its input and spends its cost
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [n], rows: [1, 2]}}
      bolts:
        - {id: step, type: work, cost: 1h, options: {fanout: 2}}
      streams:
        - {from: rows, to: step}
    simulate: true
    expect: |
      1
      1
      2
      2
    stats: {step.execute_latency_ms: 3600000}

  - name: a slow bolt paces the one before it, which is never saturated
    topology: |
      spouts: [{id: load, type: generator, options: {phases: [{rate: 5000, for: 40s}]}}]
      bolts:
        - {id: quick, type: work, cost: 100us}
        - {id: slow, type: work, cost: 1ms}
        - {id: end, type: discard}
      streams: [{from: load, to: quick}, {from: quick, to: slow}, {from: slow, to: end}]
    simulate: true
    stats: {quick.saturated_s: 0, slow.saturated_s: {min: 199}}

  - name: a digit far behind those of any float still breaks a tie
    topology: |
      spouts:
        - {id: rows, type: values, options: {fields: [k, v], rows: [[tie, "1.00000000000000011102230246251565404236316680908203125"], [above, "1.00000000000000011102230246251565404236316680908203125"], [above, "1.00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001"], [above, -1]]}}
      bolts:
        - {id: sum, type: aggregate, options: {by: k, compute: {sum: sum(v)}}}
      streams:
        - {from: rows, to: sum}
    ordered: false
    expect: |
      above	1.0000000000000002
      tie	1.0
