# Every bid, with the day and the minute by which a log would be split into files.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, ts: ts, extra: bid.extra}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - type: map
    parallelism: auto
    options:
      set: {day: "format_time(ts, '%Y-%m-%d')", minute: "format_time(ts, '%H:%M')"}
