# The winning bid of each auction, once that has expired. q4, q6 and q9 include this.
spouts:
  - {id: events, type: line-reader}
bolts:
  - id: parse
    type: json-parser
    parallelism: auto
    options:
      fields: {id: auction.id, seller: auction.seller, category: auction.category, expires: auction.expires,
               auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts}
  - {id: auctions, type: filter, parallelism: auto, options: {where: id, keep: [id, seller, category, expires, ts]}}
  - {id: bids, type: filter, parallelism: auto, options: {where: auction, keep: [auction, bidder, price, ts]}}
  - id: join
    type: stream-join
    parallelism: auto
    options:
      inputs: [{from: auctions, key: id}, {from: bids, key: auction, prefix: bid_}]
      within: [0s, 20s]  # No auction lasts longer.
      time: ts
      lag: 4s
  - id: in-time
    type: filter
    parallelism: auto
    options: {where: bid_ts <= expires, keep: [id, seller, category, expires, bid_bidder, bid_price, bid_ts]}
  - id: winners
    type: ranker
    parallelism: auto
    options:
      by: id
      sort: [-bid_price, bid_ts, bid_bidder]
      top: 1
      window: {length: 1s, time: expires, lag: 0s}
streams:
  - {from: events, to: parse}
  - {from: parse, to: auctions}
  - {from: parse, to: bids}
  - {from: auctions, to: join}
  - {from: bids, to: join}
  - {from: join, to: in-time}
  - {from: in-time, to: winners}
