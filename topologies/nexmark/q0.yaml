# Pass-through: every bid as it is.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts, extra: bid.extra}
  - {type: filter, parallelism: auto, options: {where: auction}}
