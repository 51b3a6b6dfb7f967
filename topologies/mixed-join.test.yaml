topology: mixed-join.yaml
cases:
  - name: needs an order and a customer, but no refund
    args: [--format, csv]
    expect: |
      order,customer,id,name,refund_customer,refund_reason
      1002,1,1,Fjord Books,1,damaged
      1002,1,1,Fjord Books,1,late
      1006,1,1,Fjord Books,1,damaged
      1006,1,1,Fjord Books,1,late
      1003,2,2,Andes Coffee,,
      1004,2,2,Andes Coffee,,
      1001,3,3,"Salt, Pepper & Co",,
      1005,4,4,Lotus Textiles,,
  - name: with only the refunds required, one without an order shows too
    args: [--format, csv, --set, "join.options.required=[false, false, true]"]
    expect: |
      order,customer,id,name,refund_customer,refund_reason
      1002,1,1,Fjord Books,1,damaged
      1002,1,1,Fjord Books,1,late
      1006,1,1,Fjord Books,1,damaged
      1006,1,1,Fjord Books,1,late
      ,,5,Atlas Maps,5,duplicate
