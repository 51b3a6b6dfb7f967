# The one rule for untyped text, in each operator that follows it.
topology: |
  spouts: [{id: read, type: csv-reader, options: {fields: [k, v]}}]
  bolts: [{id: use, type: aggregate, options: {compute: {low: min(v), high: max(v)}}}]
  streams: [{from: read, to: use}]
cases:
  - name: distinct goes by the text
    args: [--set, "use.options.compute={n: distinct(v)}"]
    stdin: "k,v\na,007\na,7\na,7.0\na,1e3\na,1000\na,7\n"
    expect: "5\n"
  - name: extremes go by value, and words for null are skipped
    stdin: &scores "k,v\na,9\nb,NULL\nc,120\nd,n/a\ne,-\nf,\\N\ng, 25 \nh,\ni,None\nj,nan\n"
    expect: "9\t120\n"
  - name: so do sums, means and percentiles
    args: [--set, "use.options.compute={s: sum(v), m: mean(v), p: p50(v)}"]
    stdin: *scores
    expect: "154\t51.333333333333336\t25\n"
  - name: extremes of words go by the text, in which NA is a country
    stdin: "k,v\na,NA\nb,DE\nc,FR\n"
    expect: "DE\tNA\n"
  - {name: words for null alone give null, stdin: "k,v\na,NA\nb,-\n", expect: "\t\n"}
  - name: extremes of typed text go by the text
    args: [--set, "read.options.types={v: text}"]
    stdin: "k,v\na,9\nb,120\nc,0e5\n"
    expect: "0e5\t9\n"
  - name: numbers past 64 bits keep their digits
    stdin: "k,v\na,100000000000000000001\nb,100000000000000000002\nc,5\n"
    expect: "5\t100000000000000000002\n"
  - {name: a word after numbers, stdin: "k,v\na,9\nb,soon\n", status: 1, stderr: ['"soon"', types, "stdin:3"]}
  - {name: a number after words, stdin: "k,v\nb,soon\na,9\n", status: 1, stderr: ['"soon"', types]}
  - name: a word among numbers can be skipped
    args: [--on-error, skip]
    stdin: "k,v\na,9\nb,soon\nc,120\n"
    expect: "9\t120\n"

  - name: a ranker goes by value, with nulls last
    args: [--set, use.type=ranker, --set, "use.options={order-by: v, top: 4}"]
    stdin: *scores
    expect: "c\t120\ng\t 25 \na\t9\nb\tNULL\n"
  - name: a ranker of words
    args: [--set, use.type=ranker, --set, "use.options={order-by: v, top: 2}"]
    stdin: "k,v\na,NA\nb,DE\nc,FR\n"
    expect: "a\tNA\nc\tFR\n"
  - name: a ranker of a mix
    args: [--set, use.type=ranker, --set, "use.options={order-by: v}"]
    stdin: "k,v\na,9\nb,soon\n"
    status: 1
    stderr: ['"soon"', types]

  - name: sort goes by value if all of the column spells numbers
    args: [--set, use.type=printer, --set, "use.options={sort: -v}"]
    stdin: "k,v\na,25\nb,NULL\nc,100\nd,9.5\n"
    expect: "c\t100\na\t25\nd\t9.5\nb\tNULL\n"
  - name: one word makes it go by text, also for the rows that a limit seemed to rule out
    args: [--set, use.type=printer, --set, "use.options={sort: v, limit: 2}"]
    stdin: "k,v\na,9\nb,25\nc,100\nd,x\n"
    expect: "c\t100\nb\t25\n"
  - name: typed text sorts as text
    args: [--set, use.type=printer, --set, "use.options={sort: v}", --set, "read.options.types={v: text}"]
    stdin: "k,v\na,9\nb,10\n"
    expect: "b\t10\na\t9\n"
  - name: tokens sort as text
    topology: ../../topologies/word-count.yaml
    stdin: 9 10
    expect: "10\t1\n9\t1\n"

  - name: an expression orders two numbers in text by value
    args: [--set, use.type=filter, --set, "use.options={where: k > v}"]
    stdin: "k,v\n9,100\n100,25\n25,25.0\nb,a\n"
    expect: "100\t25\nb\ta\n"
  - name: text equals the number that it spells
    args: [--set, use.type=filter, --set, "use.options={where: v == 404}"]
    stdin: "k,v\na,404\nb,404.0\nc,x\nd,\n"
    expect: "a\t404\nb\t404.0\n"
  - name: but two texts are equal only as text
    args: [--set, use.type=filter, --set, "use.options={where: k == v}"]
    stdin: "k,v\n7,007\n7,7\n"
    expect: "7\t7\n"
  - name: comparisons nest in calls, tables and each other
    args:
      - --set
      - use.type=map
      - --set
      - |
        use.options={keep: [], set: {
          a: "(v > 10) == (k < 10)", b: "tostring(v:sub(1, 2) >= 10)", c: "({v > 9})[1]", d: "not (v <= 99) and -k < 0",
          e: "math.max(k, v)", f: "k .. v > 9000"}}
    stdin: "k,v\n9,100\n"
    expect: "true\ttrue\ttrue\ttrue\t100\ttrue\n"
  - name: a word has no order with a number
    args: [--set, use.type=filter, --set, "use.options={where: v > 5}"]
    stdin: "k,v\na,soon\n"
    status: 1
    stderr: ["stdin:2", spells no number]
  - name: nor has a word for null, with a field that spells one
    args: [--set, use.type=filter, --set, "use.options={where: k > v}"]
    stdin: "k,v\nNULL,5\n"
    status: 1
    stderr: spells no number
  - name: but text in quotes is ordered with any text
    args: [--set, use.type=filter, --set, 'use.options={where: v >= "2026"}']
    stdin: "k,v\na,2026-03-02\nb,2025-01-01\nc,\n"
    expect: "a\t2026-03-02\n"
  - name: typed text stays text through a method
    args: [--set, use.type=filter, --set, 'use.options={where: "v:sub(1, (3)):lower() > k"}', --set, "read.options.types={v: text}"]
    stdin: "k,v\n50,9\n50,100\n"
    expect: "50\t9\n"
  - name: and so does a token
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - {id: split, type: normalizer}
        - {id: shout, type: map, options: {set: {word: "word:upper()"}}}
        - {id: last, type: aggregate, options: {compute: {word: max(word)}}}
      streams: [{from: read, to: split}, {from: split, to: shout}, {from: shout, to: last}]
    stdin: a 10 b
    expect: "B\n"
  - name: typed text is no number
    args: [--set, use.type=filter, --set, "use.options={where: v == 5}", --set, "read.options.types={v: text}"]
    stdin: "k,v\na,5\n"
    expect: ""
    stderr: '"v" is text, which never equals a number'

  - name: amounts add up as they print
    args: [--set, "use.options.compute={s: sum(v)}", --set, "read.options.types={v: float}"]
    stdin: "k,v\na,$19.99\nb,($19.98)\nc,1e20\nd,-1e20\ne,$ -\n"
    expect: "0.01\n"
  - name: two currencies in a field
    args: [--set, "read.options.types={v: float}"]
    stdin: "k,v\na,$5\nb,7\nc,5 €\n"
    status: 1
    stderr: ["stdin:4", "is in €, but other values are in $"]
  - name: decimals round the printed digits, halves away from zero
    args: [--set, use.type=printer, --set, "use.options={decimals: {v: 2}}", --set, "read.options.types={v: float}"]
    stdin: "k,v\na,1.005\nb,-2.675\nc,9.999\nd,-0.001\ne,1e21\nf,5e-3\n"
    expect: "a\t1.01\nb\t-2.68\nc\t10.00\nd\t0.00\ne\t1000000000000000000000.00\nf\t0.01\n"

  - name: keys that look alike are kept apart, with a note
    args: [--set, use.type=counter, --set, "use.options={by: k}"]
    stdin: "k,v\nNorth,1\nnorth ,1\n"
    ordered: false
    expect: "North\t1\nnorth \t1\n"
    stderr: ['"North"', '"north "']
