# Every bid that has a value in a side table, which is a CSV file of key and value: --input side=FILE
spouts:
  - {id: events, type: line-reader}
  - {id: side, type: csv-reader, options: {paths: side.csv, fields: [key, value], types: {key: int}}}
bolts:
  - id: parse
    type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts}
  - {id: bids, type: filter, parallelism: auto, options: {where: auction}}
  - {id: slots, type: map, parallelism: auto, options: {set: {slot: auction % 10000}}}
  - id: join
    type: hash-join
    parallelism: auto
    options:
      inputs: [{from: slots, key: slot}, {from: side, key: key}]
  - {id: print, type: printer, options: {fields: [auction, bidder, price, ts, value]}}
streams:
  - {from: events, to: parse}
  - {from: parse, to: bids}
  - {from: bids, to: slots}
  - {from: slots, to: join, grouping: shuffle}
  - {from: side, to: join, grouping: all}
  - {from: join, to: print}
