topology: |
  spouts:
    - id: rows
      type: values
      options:
        fields: [name, n]
        rows: [["a\tb\\", 10], ["say \"x\",\ny", 0.256], ["=1+1", null], ["-5", -2]]
  bolts: [{id: print, type: printer}]
  streams: [{from: rows, to: print}]
cases:
  - name: tsv escapes tabs, line ends and backslashes, and null is empty
    expect: "a\\tb\\\\\t10\nsay \"x\",\\ny\t0.256\n=1+1\t\n-5\t-2\n"
  - name: json is an object a line
    args: [--format, json]
    expect: |
      {"name":"a\tb\\","n":10}
      {"name":"say \"x\",\ny","n":0.256}
      {"name":"=1+1","n":null}
      {"name":"-5","n":-2}
  - name: csv quotes, and keeps a formula as text
    args: [--format, csv]
    expect: "name,n\na\tb\\,10\n\"say \"\"x\"\",\ny\",0.256\n'=1+1,\n-5,-2\n"
  - name: raw csv leaves a formula alone
    args: [--set, "print.options={format: csv, raw: true}", --set, "rows.options.rows=[['=1+1', 1]]"]
    expect: "name,n\n=1+1,1\n"
  - name: csv without rows still has its header
    args: [--format, csv, --set, "rows.options.rows=[]"]
    expect: "name,n\n"
  - name: table aligns columns and escapes control characters
    args: [--format, table, --set, print.options.sort=n, --set, 'rows.options.rows=[[中文, 1], ["\e[0m", 200]]']
    expect: |
      name       n
      中文       1
      \x1b[0m  200
  - name: --format wins over the printer's for stdout
    args: [--format, tsv, --set, "print.options={format: json, sort: n, limit: 1}"]
    expect: "=1+1\t\n"
  - name: sort, limit and decimals
    args: [--set, "print.options={sort: -n, limit: 2, decimals: {n: 1}}"]
    expect: "a\\tb\\\\\t10.0\nsay \"x\",\\ny\t0.3\n"
  - {name: sort by no field, args: [--set, print.options.sort=-nmae], status: 2, stderr: 'did you mean "name"?'}
  - {name: an unknown format, args: [--format, jsno], status: 2, stderr: 'did you mean "json"?'}
  - {name: a file in no folder, args: [--set, print.options.path=missing/out.tsv], status: 1, stderr: missing/out.tsv}
  - name: one field is printed as it is
    args: [--set, "rows.options={fields: [line], rows: [['{\"a\":\"b\\\\c\"}'], [\"x\\ty\"], [null]]}"]
    expect: "{\"a\":\"b\\\\c\"}\nx\ty\n\n"
  - name: unless tsv is asked for
    args: [--format, tsv, --set, "rows.options={fields: [line], rows: [[\"x\\ty\"]]}"]
    expect: "x\\ty\n"
  - {name: lines of two fields, args: [--set, print.options.format=lines], status: 2, stderr: "these rows have 2: name, n"}
  - {name: --format lines of two fields, args: [--format, lines], status: 1, stderr: use --format tsv}
  - {name: a Parquet file, args: [--set, print.options.path=out.Parquet], status: 2, stderr: duckdb}
  - {name: a compressed workbook, args: [--set, print.options.path=out.xlsx.gz], status: 2, stderr: cannot make a .xlsx file}
  - {name: another compression, args: [--set, print.options.path=out.csv.xz], status: 2, stderr: .gz or .zst}
