topology: revenue-by-country.yaml
cases:
  - name: adds up by country, and keeps the order of an unknown customer
    expect: "NO\t3\t282.15\nVN\t1\t74.50\n\t1\t5.00\nPE\t2\t0.30\n"
    stats:
      join.emitted: 7
      join.spilled_rows: 0
  - name: an inner join leaves that order out
    args: [--set, join.options.join=inner]
    expect: "NO\t3\t282.15\nVN\t1\t74.50\nPE\t2\t0.30\n"
  - name: orders from stdin, as a spreadsheet saves them
    args: [--input, orders=-]
    stdin: "\uFEFFCustomer;Amount\r\n5;1.50\r\n5;2.25\r\n"
    expect: "MA\t2\t3.75\n"
