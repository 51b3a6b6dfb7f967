topology: trending-hashtags.yaml
cases:
  - name: ranks each window, without blocked tags, repeats in a post or parts of URLs
    args: [data/posts.jsonl, --format, csv, --set, "count.options.window={length: 10s, slide: 5s, time: ts, lag: 10s}"]
    expect: |
      window_start,window_end,tag,count
      2026-03-02T08:59:55Z,2026-03-02T09:00:05Z,#storm,2
      2026-03-02T08:59:55Z,2026-03-02T09:00:05Z,#café,1
      2026-03-02T08:59:55Z,2026-03-02T09:00:05Z,#rain,1
      2026-03-02T09:00:00Z,2026-03-02T09:00:10Z,#rain,3
      2026-03-02T09:00:00Z,2026-03-02T09:00:10Z,#storm,2
      2026-03-02T09:00:00Z,2026-03-02T09:00:10Z,#café,1
      2026-03-02T09:00:05Z,2026-03-02T09:00:15Z,#rain,2
    stats: {count.late: 0}
  - name: a post counts in the 60 windows of the next 5 minutes
    stdin: '{"ts": 1772442001000, "text": "#storm #spam"}'
    stats: {block.emitted: 1, print.executed: 60}
