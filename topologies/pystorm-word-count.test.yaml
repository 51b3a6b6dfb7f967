topology: pystorm-word-count.yaml
cases:
  - name: counts the words that the Python bolt emits, and has every line acked
    stdin: |
      The storm, the whole storm
      and THE Ärger
    expect: |
      the	3
      storm	2
      and	1
      whole	1
      ärger	1
    stats: {read.acked: 2, read.failed: 0, count.executed: 8}
