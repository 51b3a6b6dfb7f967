topology: clicks-to-purchases.yaml
cases:
  - name: a purchase counts after ten minutes, but not after eleven
    args: [--format, csv]
    expect: |
      time,user,ad,bought_time,bought_amount
      2026-03-28T22:40:00Z,u1,boots,2026-03-28T22:44:30Z,89.9
      2026-03-28T22:55:00Z,u2,tents,2026-03-28T23:05:00Z,240.0
      2026-03-29T21:20:00Z,u3,boots,,
      2026-03-29T21:52:00Z,u1,stoves,2026-03-29T21:58:00Z,35.5
      2026-03-29T21:52:00Z,u1,stoves,2026-03-29T22:01:00Z,4.5
