# New sellers: who signed up and opened an auction within the same 10 seconds?
spouts:
  - {id: events, type: line-reader}
bolts:
  - id: parse
    type: json-parser
    parallelism: auto
    options:
      fields: {id: person.id, name: person.name, seller: auction.seller, ts: ts}
  - {id: people, type: filter, parallelism: auto, options: {where: id, keep: [id, name, ts]}}
  - {id: auctions, type: filter, parallelism: auto, options: {where: seller, keep: [seller, ts]}}
  - id: join
    type: co-group
    options:
      inputs: [{from: people, key: id}, {from: auctions, key: seller, prefix: auction_}]
      window: {length: 10s, time: ts, lag: 4s}
      compute: {name: max(name)}
  - {id: print, type: printer, options: {fields: [window_start, window_end, id, name]}}
streams:
  - {from: events, to: parse}
  - {from: parse, to: people}
  - {from: parse, to: auctions}
  - {from: people, to: join}
  - {from: auctions, to: join}
  - {from: join, to: print}
