# Selection: the bids on every 123rd auction.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, price: bid.price}
  - {type: filter, parallelism: auto, options: {where: auction and auction % 123 == 0}}
