# Three inputs on one key: each order of a known customer, beside that customer's refunds if there are any.
#   storm-run topologies/mixed-join.yaml
name: mixed-join

spouts:
  - id: orders
    type: csv-reader
    options: {paths: data/orders.csv, fields: [order, customer], types: {customer: int}}
  - id: customers
    type: csv-reader
    options: {paths: data/customers.csv, fields: [id, name], types: {id: int}}
  - id: refunds
    type: csv-reader
    options: {paths: data/refunds.csv, fields: [customer, reason], types: {customer: int}}

bolts:
  - id: join
    type: co-group
    options:
      inputs:
        - {from: orders, key: [customer]}
        - {from: customers, key: [id]}
        - {from: refunds, key: [customer], prefix: refund_}
      join: mixed
      required: [true, true, false]

streams:
  - {from: orders, to: join}
  - {from: customers, to: join}
  - {from: refunds, to: join}
