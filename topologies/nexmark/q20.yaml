# Every bid on an auction of category 10, with that auction's item, seller and end.
spouts:
  - {id: events, type: line-reader}
bolts:
  - id: parse
    type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts, id: auction.id,
               item: auction.item, seller: auction.seller, expires: auction.expires, category: auction.category}
  - {id: bids, type: filter, parallelism: auto, options: {where: auction, keep: [auction, bidder, price, ts]}}
  - {id: auctions, type: filter, parallelism: auto, options: {where: category == 10, keep: [id, item, seller, expires]}}
  - id: join
    type: stream-join
    parallelism: auto
    options:
      inputs: [{from: bids, key: auction}, {from: auctions, key: id}]
  - {id: print, type: printer, options: {fields: [auction, bidder, price, ts, item, seller, expires]}}
streams:
  - {from: events, to: parse}
  - {from: parse, to: bids}
  - {from: parse, to: auctions}
  - {from: bids, to: join}
  - {from: auctions, to: join}
  - {from: join, to: print}
