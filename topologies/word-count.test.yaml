topology: word-count.yaml
cases:
  - name: counts words in any letter case, largest first
    stdin: |
      The storm, the whole storm
      and nothing but THE storm.
    expect: |
      storm	3
      the	3
      and	1
      but	1
      nothing	1
      whole	1
    stats:
      split.executed: 2
      count.executed: 10
  - name: reads a file
    args: [data/storm.txt, --set, print.options.limit=4]
    expect: |
      the	7
      rain	3
      morning	2
      on	2
