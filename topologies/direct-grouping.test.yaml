topology: direct-grouping.yaml
cases:
  - name: the sender picks the task (A is 65, and 65 mod 3 is 2)
    stdin: Apple banana cherry avocado
    ordered: false
    expect: |
      0	banana
      1	cherry
      2	apple
      2	avocado
  - name: every word of a file reaches one task
    args: [data/storm.txt]
    stats:
      print.executed: 29
