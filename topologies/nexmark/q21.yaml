# Every bid whose channel has an id: one of four well-known ones, or that in its URL.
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
      keep: [auction, bidder, price, channel]
      set:
        id: >
          ({apple = "0", google = "1", facebook = "2", baidu = "3"})[channel:lower()]
          or extract(url, "&channel_id=([^&]*)", 1)
  - {type: filter, parallelism: auto, options: {where: id and id ~= ""}}
