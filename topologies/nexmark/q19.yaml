# The ten highest bids of each auction.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - {type: ranker, parallelism: auto, options: {by: auction, sort: [-price, bidder, ts], top: 10, rank-field: place}}
