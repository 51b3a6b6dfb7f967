# The winning bid of each auction.
includes:
  - {file: winners.yaml}
bolts:
  - {id: print, type: printer, options: {fields: [id, seller, category, bid_bidder, bid_price, bid_ts]}}
streams:
  - {from: winners, to: print}
