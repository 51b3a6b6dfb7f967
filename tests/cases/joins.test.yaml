# What co-group and hash-join emit. Every kind of join is also compared with nested loops, in join_test.cpp.
topology: |
  spouts:
    - id: orders
      type: values
      options: {fields: [customer, amount], rows: [[2, 5], [1, 7], [2, 1], [4, 9]]}
    - id: customers
      type: values
      options: {fields: [id, city], rows: [[3, Hue], [2, Lima], [1, Oslo]]}
  bolts:
    - id: join
      type: co-group
      options:
        inputs: [{from: orders, key: [customer]}, {from: customers, key: [id]}]
  streams: [{from: orders, to: join}, {from: customers, to: join}]
cases:
  - name: an outer join, in key order and then in order of arrival
    args: [--format, csv, --set, join.options.join=outer]
    expect: |
      customer,amount,id,city
      1,7,1,Oslo
      2,5,2,Lima
      2,1,2,Lima
      ,,3,Hue
      4,9,,
  - name: keys by position, the first field by default, and a prefix
    args: [--format, csv, --set, "join.options.inputs=[{from: customers, prefix: c_}, {from: orders, key: -2}]"]
    expect: |
      c_id,c_city,customer,amount
      1,Oslo,1,7
      2,Lima,2,5
      2,Lima,2,1
  - name: declared fields, in descending order
    args: [--format, csv, --set, "join.options.declared-fields=[a, b, c, d]", --set, "join.options.compare=[-natural]"]
    expect: |
      a,b,c,d
      2,5,2,Lima
      2,1,2,Lima
      1,7,1,Oslo
  - name: a self join pairs rows with themselves too
    topology: &self |
      spouts: [{id: rows, type: values, options: {fields: [k, v], rows: [[1, a], [2, b], [1, c]]}}]
      bolts:
        - id: join
          type: co-group
          options: {inputs: [{from: rows}], self-joins: 1, declared-fields: [k1, v1, k2, v2]}
      streams: [{from: rows, to: join}]
    expect: &pairs "1\ta\t1\ta\n1\ta\t1\tc\n1\tc\t1\ta\n1\tc\t1\tc\n2\tb\t2\tb\n"
  - name: a hash-join with itself
    topology: *self
    args: [--set, join.type=hash-join]
    ordered: false
    expect: *pairs
  - name: one stream under two keys goes to one task
    topology: |
      spouts: [{id: staff, type: values, options: {fields: [id, boss], rows: [[1, null], [2, 1], [3, 2]]}}]
      bolts:
        - id: join
          type: co-group
          parallelism: 4
          options: {inputs: [{from: staff, key: boss}, {from: staff, key: id, prefix: boss_}]}
      streams: [{from: staff, to: join}]
    expect: "2\t1\t1\t\n3\t2\t2\t1\n"

  - name: ignore-case folds all of Unicode, also when it routes
    topology: &compared |
      spouts:
        - {id: a, type: values, options: {fields: [x], rows: [[Straße], [ÉCOLE], [Mixed], [null]]}}
        - {id: b, type: values, options: {fields: [y], rows: [[STRASSE], ["e\u0301cole"], [mIXED]]}}
      bolts:
        - {id: join, type: co-group, parallelism: 7, options: {inputs: [{from: a}, {from: b}], compare: [ignore-case]}}
      streams: [{from: a, to: join}, {from: b, to: join}]
    ordered: false
    expect: "Straße\tSTRASSE\nÉCOLE\te\u0301cole\nMixed\tmIXED\n"
  - name: a Lua comparator routes too, and need not think of null
    topology: *compared
    args: [--set, "join.options.compare=[{lua: 'value:sub(1, 1):upper():byte()'}]"]
    ordered: false
    expect: "Straße\tSTRASSE\nMixed\tmIXED\n"
  - name: a key on which a Lua comparator fails is a bad record
    topology: *compared
    args: [--set, "join.options.compare=[{lua: 'value + 1'}]"]
    status: 1
    stderr: ['"compare"', for the key, --on-error skip]
  - name: number matches text with numbers, and blank text is null
    topology: &lines |
      spouts:
        - {id: read, type: line-reader}
        - {id: names, type: values, options: {fields: [n, name], rows: [[1, one], [2.5, half], [null, none]]}}
      bolts:
        - {id: join, type: co-group, options: {inputs: [{from: read}, {from: names}], compare: [number]}}
      streams: [{from: read, to: join}, {from: names, to: join}]
    stdin: "2.50\n1.0\n\n001\n"
    expect: "1.0\t1\tone\n001\t1\tone\n2.50\t2.5\thalf\n"
  - name: a key that is no number is a bad record with its place
    topology: *lines
    stdin: "1\nseven\n"
    status: 1
    stderr: ':2: the key "seven" is no number'
  - name: and can be skipped
    topology: *lines
    args: [--on-error, skip]
    stdin: "1\nseven\n"
    expect: "1\t1\tone\n"
    stats: {join.skipped: 1}
  - name: text against a number fails the run, though they fall on different tasks
    topology: &parsed |
      spouts:
        - {id: read, type: line-reader}
        - {id: names, type: values, options: {fields: [n], rows: [["1"]]}}
      bolts:
        - {id: parse, type: json-parser, options: {fields: [k]}}
        - {id: join, type: co-group, parallelism: 7, options: {inputs: [{from: parse}, {from: names}]}}
      streams: [{from: read, to: parse}, {from: parse, to: join}, {from: names, to: join}]
    stdin: '{"k": 2}'
    status: 1
    stderr: &mixed ['"k" of "parse" is the number 2', '"n" of "names" is the text "1"', '"types"', '"compare"']
  - name: also in a hash-join
    topology: *parsed
    args: [--set, join.type=hash-join]
    stdin: '{"k": 2}'
    status: 1
    stderr: *mixed

  - name: compute sees padded rows, and skips keys that give none
    args:
      - --format=csv
      - --set=join.options.join=left
      - "--set=join.options.compute={rows: count(), cities: count(city), total: sum(amount)}"
      - --set=join.options.group-fields=[buyer, known]
    expect: |
      buyer,known,rows,cities,total
      1,1,1,1,7
      2,2,2,2,6
      4,,1,0,9
  - name: compute over a key that spans many batches and has spilled
    topology: |
      spouts:
        - {id: few, type: values, options: {fields: [name], rows: [[k0], [k0]]}}
        - {id: many, type: generator, options: {count: 5000, keys: 1}}
      bolts:
        - id: join
          type: co-group
          options:
            inputs: [{from: few}, {from: many}]
            spill-threshold: 10
            compute: {rows: count(), total: sum(seq), last: max(seq)}
      streams: [{from: few, to: join}, {from: many, to: join}]
    expect: "k0\tk0\t10000\t24995000\t4999\n"
    stderr: one key has 5000 rows of "many", so put "many" first in "inputs" or raise "spill-threshold" to 5000
    stats: {join.spilled_rows: {min: 11, max: 5000}}
  - name: a value that compute cannot take is a bad record at its own place
    topology: *lines
    args: [--set, "join.options.inputs=[{from: names, key: []}, {from: read, key: []}]", --set, "join.options.compare=[]", --set, "join.options.compute={total: sum(line)}"]
    stdin: "1\n2\nthree\n"
    status: 1
    stderr: ':3: "line" is "three", not a number'

  - name: a buffer is called for every key, and can read later inputs again
    topology: &buffer |
      spouts:
        - {id: a, type: values, options: {fields: [k, v], rows: [[1, x], [2, y], [1, z]]}}
        - {id: b, type: values, options: {fields: [k, v], rows: [[1, p], [1, q], [3, r]]}}
      bolts:
        - id: join
          type: co-group
          options:
            inputs: [{from: a}, {from: b}]
            fields: [k, pairs]
            buffer: |
              function group(key, inputs)
                local pairs = ""
                for a in inputs[1]() do
                  for b in inputs[2]() do pairs = pairs .. a.v .. b.v end
                end
                emit(key[1], pairs)
              end
      streams: [{from: a, to: join, grouping: global}, {from: b, to: join, grouping: global}]
    expect: "1\txpxqzpzq\n2\t\n3\t\n"
  - name: a buffer may leave rows unread, and emit many batches for one key
    topology: *buffer
    args:
      - --set=config.storm-run.batch.size=50
      - --set=join.options.buffer='function group(key) for i = 1, 300 do emit(key[1], i) end end'
    stats: {join.emitted: 900}
  - name: a buffer cannot read the first input twice
    topology: *buffer
    args: [--set, "join.options.buffer='function group(key, inputs) inputs[1]() inputs[1]() end'"]
    status: 1
    stderr: [the first input is streamed, for the key]
  - name: an iterator does not outlive its key
    topology: *buffer
    args: [--set, "join.options.buffer='function group(key, inputs) kept = kept or inputs[2]() kept() end'"]
    status: 1
    stderr: only during its own call of group

  - name: rows meet in each window that holds both
    topology: &windowed |
      spouts:
        - {id: ads, type: values, options: {fields: [user, ts], rows: [[b, 100], [a, 1100], [a, -200]]}}
        - {id: buys, type: values, options: {fields: [user, ts], rows: [[a, 1900], [b, 1200], [a, -900]]}}
      bolts:
        - id: join
          type: co-group
          options:
            inputs: [{from: ads}, {from: buys, prefix: buy_}]
            window: {length: 2s, slide: 1s, time: ts}
      streams: [{from: ads, to: join}, {from: buys, to: join}]
    expect: |
      -2000	0	a	-200	a	-900
      -1000	1000	a	-200	a	-900
      0	2000	a	1100	a	1900
      0	2000	b	100	b	1200
      1000	3000	a	1100	a	1900
  - name: compute in windows
    topology: *windowed
    args: [--set, "join.options.window={length: 2s, time: ts}", --set, "join.options.compute={n: count()}"]
    expect: "-2000\t0\ta\ta\t1\n0\t2000\ta\ta\t1\n0\t2000\tb\tb\t1\n"
  - name: a buffer in windows
    topology: *windowed
    args:
      - "--set=join.options.window={length: 2s, time: ts}"
      - --set=join.options.fields=user
      - --set=join.options.buffer='function group(key) emit(key[1]) end'
    expect: "-2000\t0\ta\n0\t2000\ta\n0\t2000\tb\n"
  - name: windows that close one by one lose nothing, though their rows spill
    topology: |
      spouts: [{id: load, type: generator, options: {phases: [{rate: 20000, for: 100ms}]}}]
      bolts:
        - id: join
          type: co-group
          options:
            inputs: [{from: load, key: seq}, {from: load, key: seq, prefix: same_}]
            window: {length: 10ms, slide: 5ms, time: ts, lag: 0s}
            memory: 4KiB
        - {id: total, type: aggregate, options: {compute: {pairs: count()}}}
        - {id: drop, type: discard}
      streams: [{from: load, to: join}, {from: join, to: total}, {from: total, to: drop}]
    stats: {join.emitted: 4000, join.late: 0, join.spilled_rows: {min: 1}, total.emitted: 21}
  - name: a late row keeps the fields that only its own input has
    topology: |
      spouts:
        - {id: ads, type: values, options: {fields: [user, ts], rows: [[a, 5000], [b, 5000]]}}
        - {id: buys, type: values, options: {fields: [ts, user, item], rows: [[100, a, tea]], after: 1m}}
      bolts:
        - id: join
          type: co-group
          options:
            inputs: [{from: ads, key: user}, {from: buys, key: user, prefix: buy_}]
            window: {length: 1s, time: ts, lag: 0s, idle: 1s}
        - {id: print, type: printer}
      streams:
        - {from: ads, to: join}
        - {from: buys, to: join}
        - {from: join, to: print, grouping: {type: global, streamId: late}}
    simulate: true
    expect: "a\t100\ttea\n"
    stats: {join.late: 1}

  - name: a hash-join whose inputs stem from one spout does not deadlock
    topology: &diamond |
      spouts: [{id: load, type: generator, options: {count: 5000, keys: 1}}]
      bolts:
        - {id: count, type: counter}
        - id: join
          type: hash-join
          options: {inputs: [{from: load}, {from: count, prefix: all_}], memory: 32KiB}
        - {id: total, type: aggregate, options: {compute: {rows: count(), of: min(all_count)}}}
      streams:
        - {from: load, to: count}
        - {from: load, to: join}
        - {from: count, to: join}
        - {from: join, to: total}
    expect: "5000\t5000\n"
    stderr: [spilled rows of "load" to disk, raise "memory" to]
    stats: {join.spilled_rows: {min: 1}}
  - name: a hash-join whose later input is too large
    topology: *diamond
    args: [--set, "join.options.inputs=[{from: count, prefix: all_}, {from: load}]"]
    status: 1
    stderr: [the rows of "load" do not fit in the 32KiB, co-group]
  - name: ids too long to hold exactly never meet by rounding
    args:
      - --set=join.options.compare=[number]
      - --set=orders.options.rows=[["12345678901234567890", 1]]
      - --set=customers.options.rows=[["12345678901234567891", Hue]]
    status: 1
    stderr: too many digits
  - name: a grouping by script into a parallel join is warned of
    topology: |
      spouts:
        - {id: a, type: values, options: {fields: [k], rows: []}}
        - {id: b, type: values, options: {fields: [l], rows: []}}
      bolts:
        - {id: join, type: co-group, parallelism: 3, options: {inputs: [{from: a, key: k}, {from: b, key: l}]}}
      streams:
        - {from: a, to: join, grouping: {type: custom, lua: return k % tasks}}
        - {from: b, to: join, grouping: {type: custom, lua: return (l + 1) % tasks}}
    stderr: there is no telling
  - name: null and blank keys match nothing
    args:
      - --set
      - "orders.options.rows=[['', 5], [' ', 6], [null, 7], [a, 8]]"
      - --set
      - "customers.options.rows=[['', Hue], ['', Lima], [' ', Pau], [null, Rome], [a, Oslo]]"
      - --set
      - join.options.join=left
    ordered: false
    expect: "\t5\t\t\n \t6\t\t\n\t7\t\t\na\t8\ta\tOslo\n"
  - name: unless nulls are equal
    args:
      - --set
      - "orders.options.rows=[['', 5], [null, 7]]"
      - --set
      - "customers.options.rows=[['', Hue], [null, Rome]]"
      - --set
      - join.options.nulls=equal
    expect: "\t7\t\tRome\n\t5\t\tHue\n"
  - name: a hash-join keeps the windows of its first input
    topology: &windowed |
      spouts:
        - {id: sales, type: values, options: {fields: [shop, ts], rows: [[1, 0], [1, 1], [2, 2], [2, 1000], [2, 1001], [1, 3000]]}}
        - {id: shops, type: values, options: {fields: [id, city], rows: [[1, Oslo], [2, Lima]]}}
      bolts:
        - {id: count, type: counter, options: {by: shop, window: {length: 1s, time: ts, lag: 0s}}}
        - {id: name, type: hash-join, options: {inputs: [{from: count, key: shop}, {from: shops, key: id}]}}
        - {id: best, type: ranker, options: {top: 1}}
      streams:
        - {from: sales, to: count}
        - {from: count, to: name}
        - {from: shops, to: name}
        - {from: name, to: best}
    expect: &best |
      0	1000	1	2	1	Oslo
      1000	2000	2	2	2	Lima
      3000	4000	1	1	1	Oslo
  - {name: and so does a co-group, topology: *windowed, args: [--set, name.type=co-group], expect: *best}
