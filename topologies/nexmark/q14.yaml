# Calculation: the bids of 1 to 50 million euros, with their time of day and how often their text has a c.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts, extra: bid.extra}
  - {type: filter, parallelism: auto, options: {where: price and 0.908 * price > 1e6 and 0.908 * price < 5e7}}
  - type: map
    parallelism: auto
    options:
      set:
        price: 0.908 * price
        hour: tonumber(format_time(ts, "%H"))
        period: hour >= 8 and hour <= 18 and "dayTime" or (hour == 7 or hour == 19) and "otherTime" or "nightTime"
        letters: "#split(extra, 'c') - 1"
  - {type: printer, options: {fields: [auction, bidder, price, period, ts, letters]}}
