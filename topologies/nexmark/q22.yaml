# Every bid, with the first three folders of its URL.
spouts:
  - {type: line-reader}
bolts:
  - type: json-parser
    parallelism: auto
    options:
      fields: {auction: bid.auction, bidder: bid.bidder, price: bid.price, channel: bid.channel, url: bid.url}
  - {type: filter, parallelism: auto, options: {where: auction}}
  - type: map
    parallelism: auto
    options:
      set: {parts: "split(url, '/')", first: "parts[4]", second: "parts[5]", third: "parts[6]"}
  - {type: printer, options: {fields: [auction, bidder, price, channel, first, second, third]}}
