# Revenue for each day on the clock of Berlin, where 29 March 2026 has only 23 hours:
#   storm-run topologies/local-days.yaml topologies/data/purchases.csv --format csv
name: local-days

spouts:
  # Its zone is for times that are written with no offset.
  - {id: read, type: csv-reader, options: {fields: [time, amount], types: {time: time, amount: float}, zone: Europe/Berlin}}

bolts:
  - id: days
    type: aggregate
    options:
      compute: {purchases: count(), revenue: sum(amount)}
      window: {length: 1d, zone: Europe/Berlin, time: time}
  - {id: print, type: printer, options: {decimals: {revenue: 2}}}

streams:
  - {from: read, to: days}
  - {from: days, to: print}
