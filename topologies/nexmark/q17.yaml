# For each auction and day: how many bids did it have in each band of price, and at what prices?
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, price: bid.price, ts: ts}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - {type: map, parallelism: auto, options: {set: {day: "format_time(ts, '%Y-%m-%d')"}}}
  - type: aggregate
    parallelism: auto
    options:
      by: [auction, day]
      compute:
        bids: count()
        low_bids: count() where price < 10000
        middle_bids: count() where price >= 10000 and price < 1000000
        high_bids: count() where price >= 1000000
        least: min(price)
        most: max(price)
        mean: mean(price)
        sum: sum(price)
