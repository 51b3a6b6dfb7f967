# The ids of the purchases rise with time.
spouts:
  - id: read
    type: csv-reader
    options:
      fields: [id, buyer, region, status, qty, price, rate]
      types: {id: int, buyer: int, qty: int, price: float, rate: float}
bolts:
  - {id: latest, type: ranker, parallelism: auto, options: {by: buyer, order-by: id, top: 1}}
