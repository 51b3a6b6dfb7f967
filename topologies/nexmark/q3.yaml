# Local items: who in Oregon, Idaho or California sells in category 10?
spouts:
  - {id: events, type: line-reader}
bolts:
  - id: parse
    type: json-parser
    parallelism: auto
    options:
      fields: {auction: auction.id, seller: auction.seller, category: auction.category,
               person: person.id, name: person.name, city: person.city, state: person.state}
  - {id: auctions, type: filter, parallelism: auto, options: {where: category == 10, keep: [auction, seller]}}
  - id: people
    type: filter
    parallelism: auto
    options: {where: state == "OR" or state == "ID" or state == "CA", keep: [person, name, city, state]}
  - id: join
    type: stream-join
    options:
      inputs: [{from: people, key: person}, {from: auctions, key: seller}]
  - {id: print, type: printer, options: {fields: [name, city, state, auction]}}
streams:
  - {from: events, to: parse}
  - {from: parse, to: auctions}
  - {from: parse, to: people}
  - {from: auctions, to: join}
  - {from: people, to: join}
  - {from: join, to: print}
