topology: ../../topologies/word-count.yaml
cases:
  - name: line-reader drops LF and CRLF, and keeps empty and unfinished lines
    topology: |
      spouts: [{id: read, type: line-reader, options: {field: text}}]
      bolts: [{id: print, type: printer, options: {format: json}}]
      streams: [{from: read, to: print}]
    stdin: "a\r\n\nb\rc"
    expect: |
      {"text":"a"}
      {"text":""}
      {"text":"b\rc"}
  - {name: no input gives no rows, expect: ""}
  - {name: a missing file, args: [missing.txt], status: 1, stderr: "cannot read missing.txt: No such file"}
  - {name: a folder as input, args: [.], status: 1, stderr: Is a directory}
  - {name: an unknown encoding, args: [--encoding, klingon], status: 2, stderr: unknown encoding "klingon"}
  - name: a line that is not in the encoding stops the run with its place and the ways out
    args: [--encoding, ascii]
    stdin: "one\ncafé\n"
    status: 1
    expect: ""
    stderr: ["stdin:2: ", --encoding, --on-error skip]
  - name: a skipped line is tallied and warned of
    args: [--encoding, ascii, --on-error, skip]
    stdin: "one\ncafé\n"
    expect: "one\t1\n"
    stderr: '"read" skipped 1 bad record'
    stats: {read.skipped: 1}
  - name: a bad line goes to the reader of errors
    topology: |
      spouts: [{id: read, type: line-reader, options: {encoding: ascii}}]
      bolts: [{id: good, type: discard}, {id: bad, type: discard}]
      streams: [{from: read, to: good}, {from: read, to: bad, grouping: {streamId: errors}}]
    stdin: "one\ncafé\nthree\n"
    stats: {good.executed: 2, bad.executed: 1}

  - name: values keeps each kind, and quoted text stays text
    topology: &values |
      spouts:
        - id: rows
          type: values
          options: {fields: v, rows: [[1], [1.5], [true], [null], ["1"], [007], [no]]}
      bolts: [{id: print, type: printer, options: {format: json}}]
      streams: [{from: rows, to: print}]
    expect: |
      {"v":1}
      {"v":1.5}
      {"v":true}
      {"v":null}
      {"v":"1"}
      {"v":"007"}
      {"v":"no"}
  - name: values refuses a row of another width
    topology: *values
    args: [--set, "rows.options.rows=[[1, 2]]"]
    status: 2
    stderr: row

  - name: generator spaces a phase evenly
    topology: &generator |
      spouts: [{id: load, type: generator, options: {keys: 1}}]
      bolts: [{id: print, type: printer}]
      streams: [{from: load, to: print}]
    args: [--set, "load.options.phases=[{rate: 200, for: 10ms}, {rate: 1000, for: 2ms}]"]
    expect: "k0\t0\t0\nk0\t1\t5\nk0\t2\t10\nk0\t3\t11\n"
  - {name: generator needs a count or phases, topology: *generator, status: 2, stderr: [count, phases]}
  - name: generator gives a hot key its share
    topology: *generator
    args: [--set, "load.options={count: 2, hot: {big: 1}}"]
    expect: "big\t0\t0\nbig\t1\t0\n"
  - name: --duration ends a spout early
    topology: *generator
    args: [--set, "load.options={count: 1, after: 1d}", --duration, 1ms]
    expect: ""

  - name: normalizer keeps apostrophes inside words, and folds case and accents' forms
    stdin: "Don't 'DON'T' café CAFE\u0301 a-b"
    expect: "café\t2\ndon't\t2\na\t1\nb\t1\n"
  - name: normalizer in whitespace mode keeps punctuation
    args: [--set, split.options.mode=whitespace]
    stdin: "A,\ta,  a"
    expect: "a,\t2\na\t1\n"
  - name: normalizer with field, as, keep and stop-words
    topology: |
      spouts: [{id: posts, type: values, options: {fields: [user, text], rows: [[7, The big one]]}}]
      bolts: [{id: split, type: normalizer, options: {field: text, as: token, keep: user, stop-words: [THE]}}]
      streams: [{from: posts, to: split}]
    args: [--format, csv]
    expect: "token,user\nbig,7\none,7\n"

  - name: counter by two fields, with a weight
    topology: &sales |
      spouts:
        - id: sales
          type: values
          options: {fields: [shop, item, n], rows: [[x, nut, 2], [y, nut, 3], [x, nut, 4], [x, bolt, 3]]}
      bolts: [{id: count, type: counter}]
      streams: [{from: sales, to: count}]
    args: [--set, "count.options={by: [shop, item], weight: n}"]
    ordered: false
    expect: "x\tnut\t6\ny\tnut\t3\nx\tbolt\t3\n"
  - name: counter's top breaks ties by key
    topology: *sales
    args: [--set, "count.options={by: [item, shop], weight: n, top: 2}"]
    ordered: false
    expect: "nut\tx\t6\nbolt\tx\t3\n"
  - name: a running counter emits after each tuple
    topology: *sales
    args: [--set, count.options.running=true]
    expect: "x\t1\ny\t1\nx\t2\nx\t3\n"
  - name: a whole float is the key of its int, and text is another
    topology: *sales
    args: [--set, "sales.options={fields: k, rows: [[1], [1.0], ['1'], [null]]}", --format, json]
    ordered: false
    expect: |
      {"k":1,"count":2}
      {"k":"1","count":1}
      {"k":null,"count":1}
  - name: a count that overflows fails the run
    topology: *sales
    args: [--set, "sales.options.rows=[[x, a, 9223372036854775807], [x, a, 1]]", --set, count.options.weight=n]
    status: 1
    stderr: overflow
  - name: a weight that is no number is a bad record
    topology: *sales
    args: [--set, "sales.options.rows=[[x, a, 1], [x, a, many]]", --set, count.options.weight=n]
    status: 1
    stderr: ['"many"', --on-error skip]

  - name: ranker orders numeric text by value, and ties by the other fields
    topology: &scores |
      spouts:
        - id: scores
          type: values
          options: {fields: [league, team, goals], rows: [[n, red, "9"], [n, sky, "10"], [s, tan, 2], [n, ash, "9"]]}
      bolts: [{id: rank, type: ranker, options: {order-by: goals, top: 2}}]
      streams: [{from: scores, to: rank}]
    expect: "n\tsky\t10\nn\tash\t9\n"
  - name: ranker numbers each group by itself
    topology: *scores
    args: [--set, rank.options.by=league, --set, rank.options.rank-field=place]
    ordered: false
    expect: "n\tsky\t10\t1\nn\tash\t9\t2\ns\ttan\t2\t1\n"
  - name: ranker is refused after a running counter
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts: [{id: count, type: counter, options: {running: true}}, {id: rank, type: ranker}]
      streams: [{from: read, to: count}, {from: count, to: rank}]
    status: 2
    stderr: [running, window]
  - name: ranker is refused when running counts pass through work, on any of its inputs
    topology: |
      spouts: [{id: read, type: values, options: {fields: [key, count], rows: [[a, 1]]}}]
      bolts:
        - {id: count, type: counter, options: {by: key, running: true}}
        - {id: step, type: work}
        - {id: rank, type: ranker}
      streams: [{from: read, to: count}, {from: read, to: step}, {from: count, to: step}, {from: step, to: rank}]
    status: 2
    stderr: '"step" emits running counts'
