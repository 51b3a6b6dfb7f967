# Joins orders with their customers and adds up the amounts by country:
#   storm-run topologies/revenue-by-country.yaml --input orders=orders.csv --input customers=customers.csv
name: revenue-by-country

spouts:
  - id: orders
    type: csv-reader
    options: {paths: data/orders.csv, fields: [customer, amount], types: {customer: int, amount: float}}
  - id: customers
    type: csv-reader
    options: {paths: data/customers.csv, fields: [id, country], types: {id: int}}

bolts:
  - id: join
    type: co-group
    parallelism: 2
    options:
      # The input with many rows to a key goes first. An order of an unknown customer has no country.
      inputs:
        - {from: orders, key: [customer]}
        - {from: customers, key: [id]}
      join: left
  - id: totals
    type: aggregate
    options:
      by: country
      compute: {orders: count(), revenue: sum(amount)}
  - id: print
    type: printer
    options: {sort: [-revenue], decimals: {revenue: 2}}

# With no grouping given, each stream into the join is grouped by its key.
streams:
  - {from: orders, to: join}
  - {from: customers, to: join}
  - {from: join, to: totals}
  - {from: totals, to: print}
