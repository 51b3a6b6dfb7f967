# Each click on an ad, with what its user bought in the next ten minutes, if anything:
#   storm-run topologies/clicks-to-purchases.yaml
name: clicks-to-purchases

spouts:
  - {id: clicks, type: csv-reader, options: {paths: data/clicks.csv, fields: [time, user, ad], types: {time: time}}}
  - id: purchases
    type: csv-reader
    options: {paths: data/purchases.csv, fields: [time, user, amount], types: {time: time, amount: float}}

bolts:
  - id: join
    type: stream-join
    parallelism: 2
    options:
      inputs: [{from: clicks, key: user}, {from: purchases, key: user, prefix: bought_}]
      join: left
      within: [0s, 10m]
      time: time
      lag: 1m
  - id: print
    type: printer
    options: {fields: [time, user, ad, bought_time, bought_amount], sort: [time, bought_time]}

streams:
  - {from: clicks, to: join}
  - {from: purchases, to: join}
  - {from: join, to: print}
