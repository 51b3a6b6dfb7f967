topology: |
  spouts: [{id: read, type: csv-reader}]
  bolts: [{id: total, type: aggregate, options: {compute: {x: count()}}}]
  streams: [{from: read, to: total}]
cases:
  - name: expressions and conditions, on untyped text
    args:
      - --set
      - |
        total.options.compute={revenue: sum(price * qty), big: count() where qty >= 10, none: sum(price) WHERE qty > 99,
          safe: sum(10 // qty) where qty ~= 0, odd: sum(unit price), most: "max(math.max(price, qty) + 0)"}
    stdin: "price,qty,unit price\n0.5,10,1\n2,9,2\n7,0,3\n"
    expect: "23.0\t1\t\t2\t6\t10\n"
  - name: min_by and max_by go by value, skip blank keys and break ties by what they give
    args: [--set, 'total.options.compute={first: "min_by(s, n)", last: "max_by(s, n)", some: "max_by(s:upper(), n + 0) where s < ''c''"}']
    stdin: "s,n\nb,9\na,9\nc,100\nd,100\ne,NA\nf,\n"
    expect: "a\td\tB\n"
  - name: stddev loses no digits of large numbers
    args: [--set, "total.options={by: k, compute: {x: stddev(n)}}"]
    stdin: "k,n\na,1000000000000000001\na,1000000000000000002\na,1000000000000000003\n"
    expect: "a\t1.0\n"
  - {name: stddev of one number is null, args: [--set, total.options.compute.x=stddev(n)], stdin: "k,n\na,5\nb,\n", expect: "\n"}
  - {name: stddev of equal fractions is 0, args: [--set, total.options.compute.x=stddev(n)], stdin: "k,n\na,0.1\nb,0.1\nc,0.1\n", expect: "0.0\n"}
  - name: a row that fails is a bad record, and counts in no result
    args: [--set, "total.options.compute={rows: count(), x: sum(n * 2)}", --on-error, skip]
    stdin: "k,n\na,1\nb,many\nc,2\n"
    expect: "2\t6\n"
    stderr: 'stdin:3: line 1 of the expression for "x"'
  - {name: max_by needs two, args: [--set, total.options.compute.x=max_by(n)], status: 2, stderr: the one to go by}
  - {name: only where may follow, args: [--set, total.options.compute.x=sum(n) if n], status: 2, stderr: a call such as}
  - name: combined, in sliding windows
    topology: &windows |
      spouts: [{id: read, type: values, options: {fields: [ts, n, s], rows: [[0, 1, a], [500, 3, b], [1000, 5, c], [1200, 0, d], [9000, 2, e]]}}]
      bolts:
        - id: total
          type: aggregate
          options:
            window: {length: 2s, slide: 1s, time: ts, lag: 0s}
            compute: {some: count() where n > 0, top: "max_by(s, n)", spread: stddev(n * 2) where n > 0}
      streams: [{from: read, to: total, combine: true}]
    expect: |
      -1000	1000	2	b	2.8284271247461903
      0	2000	3	c	4.0
      1000	3000	1	c	
      8000	10000	1	e	
      9000	11000	1	e	
  - name: in sessions
    topology: |
      spouts: [{type: values, options: {fields: [ts, n, s], rows: [[0, 1, a], [500, 3, b], [9000, 2, e]]}}]
      bolts: [{type: aggregate, options: {window: {gap: 2s, time: ts, lag: 0s}, compute: {twice: sum(n * 2), top: "max_by(s, n)"}}}]
    expect: "0\t2500\t8\tb\n9000\t11000\t4\te\n"
  - name: over the rows of a co-group
    topology: |
      spouts:
        - {id: items, type: values, options: {fields: [sku, qty], rows: [[a, 2], [a, 3], [b, 1]]}}
        - {id: prices, type: values, options: {fields: [code, price], rows: [[a, 10], [b, 7]]}}
      bolts:
        - {id: join, type: co-group, options: {inputs: [{from: items}, {from: prices}], compute: {total: sum(qty * price) where qty < 3}}}
      streams: [{from: items, to: join}, {from: prices, to: join}]
    expect: "a\ta\t20\nb\tb\t7\n"
