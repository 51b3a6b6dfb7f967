topology: local-days.yaml
cases:
  - name: days run from midnight to midnight, also when the clocks go forward
    args: [data/purchases.csv, --format, csv]
    expect: |
      window_start,window_end,purchases,revenue
      2026-03-28T00:00:00+01:00,2026-03-29T00:00:00+01:00,1,89.90
      2026-03-29T00:00:00+01:00,2026-03-30T00:00:00+02:00,3,365.40
      2026-03-30T00:00:00+02:00,2026-03-31T00:00:00+02:00,1,4.50
  - name: a time with no offset is Berlin's
    args: [--format, csv]
    stdin: "time,amount\n2026-10-25 00:10,1\n2026-10-25 23:50,2\n"
    expect: |
      window_start,window_end,purchases,revenue
      2026-10-25T00:00:00+02:00,2026-10-26T00:00:00+01:00,2,3.00
