topology: pipe.yaml
cases:
  - name: counts only the lines that grep lets through
    stdin: |
      Rain, more rain
      a train
      no rain
    expect: |
      rain	3
      more	1
      no	1
    stats: {rainy.executed: 3, rainy.emitted: 2}
  - name: prints nothing if no line matches
    stdin: sunshine
    expect: ""
