# Orders, units and revenue of each region in a CSV file, largest revenue first:
#   storm-run topologies/totals-by-group.yaml topologies/data/sales.csv
name: totals-by-group

spouts:
  - id: read
    type: csv-reader
    options:
      fields: [region, date, units, amount]
      types: {date: time, units: int, amount: float}

bolts:
  - id: total
    type: aggregate
    parallelism: 2
    options:
      by: region
      compute: {orders: count(), units: sum(units), revenue: sum(amount), last_order: max(date)}
  - id: print
    type: printer
    options: {sort: [-revenue, region], decimals: {revenue: 2}}

streams:
  - {from: read, to: total, grouping: {type: fields, args: [region]}}
  - {from: total, to: print, grouping: global}
