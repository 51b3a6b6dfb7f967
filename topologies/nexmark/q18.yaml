# The last bid of each bidder on each auction.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - {type: ranker, parallelism: auto, options: {by: [bidder, auction], sort: [-ts, price], top: 1}}
