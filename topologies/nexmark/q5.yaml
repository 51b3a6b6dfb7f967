# Hot items: the auctions with the most bids in the last 10 seconds, every 2 seconds.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, ts: ts}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - {type: counter, parallelism: auto, options: {by: auction, window: {length: 10s, slide: 2s, time: ts, lag: 4s}}}
  - {type: ranker, options: {top: 1, ties: keep}}
