# User sessions: how many bids did each bidder make before a pause of more than 10 seconds?
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {bidder: bid.bidder, ts: ts}
  - {type: filter, parallelism: auto, options: {where: bidder}}
  - {type: counter, parallelism: auto, options: {by: bidder, window: {gap: 10s, time: ts, lag: 4s}}}
