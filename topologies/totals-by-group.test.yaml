topology: totals-by-group.yaml
cases:
  - name: adds up each region
    args: [data/sales.csv, --format, csv]
    expect: |
      region,orders,units,revenue,last_order
      Île-de-France,1,1200,15480.00,2026-03-05T00:00:00Z
      South,3,12,223.50,2026-03-30T00:00:00Z
      North,3,4,84.20,2026-03-21T00:00:00Z
  - name: reads a German spreadsheet once it is told how that writes numbers and dates
    args: [--set, 'read.options.decimal=","', --set, 'read.options.time-format="%d.%m.%Y"']
    stdin: &german "Umsatz März\r\n\r\nDate;Region;Units;Amount\r\n02.01.1970;Nord;1.200;15.480,50\r\n"
    expect: "Nord\t1\t1200\t15480.50\t86400000\n"
  - name: does not guess which number of a date is the day
    stdin: *german
    status: 1
    stderr: ["stdin:4: ", 02.01.1970, time-format]
