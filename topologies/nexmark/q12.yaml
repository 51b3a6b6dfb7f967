# How many bids does each bidder make in every 10 seconds of the clock?
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {bidder: bid.bidder}
  - {type: filter, parallelism: auto, options: {where: bidder}}
  - {type: counter, parallelism: auto, options: {by: bidder, window: {length: 10s}}}
