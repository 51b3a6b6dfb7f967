topology: signals.yaml
cases:
  - name: every counter forgets the first text
    stdin: Rain, rain, go away
    expect: |
      rain	2
      away	1
      go	1
    stats:
      old-text.emitted: 4
      refresh.transferred: 3
  - name: another action clears nothing
    args: [--set, "refresh.options.rows=[[ping]]", --set, print.options.limit=2]
    stdin: Rain, rain, go away
    expect: |
      the	7
      rain	5
