topology: |
  spouts:
    - {id: read, type: csv-reader, options: {fields: [ts], types: {ts: time}, header: false}}
  bolts:
    - {id: count, type: aggregate, options: {compute: {n: count()}, window: {length: 1d, time: ts}}}
    - {id: print, type: printer, options: {format: csv}}
  streams: [{from: read, to: count}, {from: count, to: print}]
cases:
  - name: a week starts on Monday
    args: [--set, count.options.window.length=1w]
    stdin: "2026-03-01T23:59Z\n2026-03-02T00:00Z\n"
    expect: |
      window_start,window_end,n
      2026-02-23T00:00:00Z,2026-03-02T00:00:00Z,1
      2026-03-02T00:00:00Z,2026-03-09T00:00:00Z,1
  - name: seven days start on Thursday, as 1970 did
    args: [--set, count.options.window.length=7d]
    stdin: "2026-03-02T00:00Z\n"
    expect: "window_start,window_end,n\n2026-02-26T00:00:00Z,2026-03-05T00:00:00Z,1\n"
  - name: three months are a quarter, also before 1970
    args: [--set, count.options.window.length=3mo]
    stdin: "1969-12-31T12:00Z\n2028-02-29T12:00Z\n"
    expect: |
      window_start,window_end,n
      1969-10-01T00:00:00Z,1970-01-01T00:00:00Z,1
      2028-01-01T00:00:00Z,2028-04-01T00:00:00Z,1
  - name: months slide by months
    args: [--set, "count.options.window={length: 2mo, slide: 1mo, time: ts}"]
    stdin: "2026-01-31T12:00Z\n2026-02-01T00:00Z\n"
    expect: |
      window_start,window_end,n
      2025-12-01T00:00:00Z,2026-02-01T00:00:00Z,1
      2026-01-01T00:00:00Z,2026-03-01T00:00:00Z,2
      2026-02-01T00:00:00Z,2026-04-01T00:00:00Z,1
  - name: a month so far, by local days
    args: [--set, "count.options.window={length: 1mo, step: 1d, time: ts, zone: Europe/Berlin}"]
    stdin: "2026-03-29T12:00Z\n2026-03-31T21:59Z\n"
    expect: |
      window_start,window_end,n
      2026-03-01T00:00:00+01:00,2026-03-30T00:00:00+02:00,1
      2026-03-01T00:00:00+01:00,2026-03-31T00:00:00+02:00,1
      2026-03-01T00:00:00+01:00,2026-04-01T00:00:00+02:00,2
  - name: the hour that comes twice is two windows
    args: [--set, "count.options.window={length: 1h, time: ts, zone: Europe/Berlin}"]
    stdin: "2026-10-25T02:30+02:00\n2026-10-25T02:30+01:00\n"
    expect: |
      window_start,window_end,n
      2026-10-25T02:00:00+02:00,2026-10-25T02:00:00+01:00,1
      2026-10-25T02:00:00+01:00,2026-10-25T03:00:00+01:00,1
  - name: hours in a zone that is 45 minutes off
    args: [--set, "count.options.window={length: 1h, time: ts, zone: Asia/Kathmandu}"]
    stdin: "2026-03-02T00:00Z\n"
    expect: "window_start,window_end,n\n2026-03-02T05:00:00+05:45,2026-03-02T06:00:00+05:45,1\n"
  - name: a day whose midnight is skipped starts when it can
    args: [--set, count.options.window.zone=America/Sao_Paulo]
    stdin: "2018-11-03T23:59-03:00\n2018-11-04T01:00-02:00\n"
    expect: |
      window_start,window_end,n
      2018-11-03T00:00:00-03:00,2018-11-04T01:00:00-02:00,1
      2018-11-04T01:00:00-02:00,2018-11-05T00:00:00-02:00,1
  - name: a reader's zone is for times with no offset
    args: [--set, read.options.zone=America/New_York]
    stdin: "2026-07-01 21:00\n2026-07-01T21:00Z\n"
    expect: |
      window_start,window_end,n
      2026-07-01T00:00:00Z,2026-07-02T00:00:00Z,1
      2026-07-02T00:00:00Z,2026-07-03T00:00:00Z,1
