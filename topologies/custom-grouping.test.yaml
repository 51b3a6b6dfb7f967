topology: custom-grouping.yaml
cases:
  - name: the first letter picks the task (a is 97, and 97 mod 3 is 1)
    stdin: Apple banana cherry avocado
    ordered: false
    expect: |
      0	cherry
      1	apple
      1	avocado
      2	banana
  - name: every word of a file reaches one task
    args: [data/storm.txt]
    stats:
      print.executed: 29
