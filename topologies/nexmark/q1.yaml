# Currency conversion: every bid, with its price in euros.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts, extra: bid.extra}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - {type: map, parallelism: auto, options: {set: {price: 0.908 * price}}}
