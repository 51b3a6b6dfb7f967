# For each channel and day: its last minute, and how many bids, bidders and auctions it had in each band of price.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, channel: bid.channel, ts: ts}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - {type: map, parallelism: auto, options: {set: {day: "format_time(ts, '%Y-%m-%d')"}}}
  - type: aggregate
    parallelism: auto
    options:
      by: [channel, day]
      compute:
        minute: max(format_time(ts, '%H:%M'))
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
