topology: top-paths.yaml
cases:
  - name: ranks each minute's paths without their queries, ties in the order of the path
    args: [data/access.log, --format, csv]
    expect: |
      window_start,window_end,path,count
      2026-03-02T09:00:00Z,2026-03-02T09:01:00Z,/search,2
      2026-03-02T09:00:00Z,2026-03-02T09:01:00Z,/,1
      2026-03-02T09:00:00Z,2026-03-02T09:01:00Z,/cart,1
      2026-03-02T09:01:00Z,2026-03-02T09:02:00Z,/cart,2
      2026-03-02T09:01:00Z,2026-03-02T09:02:00Z,,1
  - name: a line of another log is named
    stdin: "2026/03/02 10:00:01 [error] 7#7: open() failed\n"
    status: 1
    stderr: "stdin:1: not a line of an nginx access log"
