# The stream errors of a bolt with combiners, which find some of its bad records.
cases:
  - name: combine on that stream loses none of them
    topology: |
      spouts: [{id: read, type: line-reader}]
      bolts:
        - {id: sum, type: counter, options: {weight: line}}
        - {id: sums, type: discard}
        - {id: bad, type: counter, options: {by: record}}
        - {id: print, type: printer}
      streams:
        - {from: read, to: sum, combine: true}
        - {from: sum, to: sums}
        - {from: sum, to: bad, grouping: {streamId: errors}, combine: true}
        - {from: bad, to: print}
    stdin: "1\nx\nx\n"
    expect: "x\t2\n"
    stderr: this stream is not combined
