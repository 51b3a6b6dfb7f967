# The highest bids of every 10 seconds.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - {type: ranker, options: {order-by: price, top: 1, ties: keep, window: {length: 10s, time: ts, lag: 4s}}}
