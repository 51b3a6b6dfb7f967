# Totals over more joined rows than could be visited one by one: five copies of a stream, in a cross join.
topology: |
  spouts: [{id: rows, type: generator, options: {count: 5000}}]
  bolts:
    - id: join
      type: co-group
      options:
        inputs:
          - {from: rows, key: []}
          - {from: rows, key: [], prefix: b_}
          - {from: rows, key: [], prefix: c_}
          - {from: rows, key: [], prefix: d_}
          - {from: rows, key: [], prefix: e_}
        compute: {result: "p50(seq % 3)"}
  streams: [{from: rows, to: join}]
cases:
  - name: a percentile of fewer than 2^62 joined rows
    expect: "1\n"
  - name: a percentile of more fails the run
    args: [--set, rows.options.count=10000]
    status: 1
    stderr: ['"result" cannot be computed for a key that has more than 2^62 joined rows']
  - name: an extreme has no such limit
    args: [--set, rows.options.count=10000, --set, "join.options.compute={result: max(seq % 3)}"]
    expect: "2\n"
