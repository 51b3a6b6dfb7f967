# For each day: how many bids, bidders and auctions are there, in all and in three bands of price?
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - {type: map, parallelism: auto, options: {set: {day: "format_time(ts, '%Y-%m-%d')"}}}
  - type: aggregate
    parallelism: auto
    options:
      by: day
      compute:
        bids: count()
        low_bids: count() where price < 10000
        middle_bids: count() where price >= 10000 and price < 1000000
        high_bids: count() where price >= 1000000
        bidders: distinct(bidder)
        low_bidders: distinct(bidder) where price < 10000
        middle_bidders: distinct(bidder) where price >= 10000 and price < 1000000
        high_bidders: distinct(bidder) where price >= 1000000
        auctions: distinct(auction)
        low_auctions: distinct(auction) where price < 10000
        middle_auctions: distinct(auction) where price >= 10000 and price < 1000000
        high_auctions: distinct(auction) where price >= 1000000
