spouts:
  - {id: read, type: csv-reader, options: {fields: [qty, price], types: {qty: int, price: float}}}
bolts:
  - {id: compare, type: filter, options: {where: price >= qty}}
  - {id: multiply, type: map, options: {set: {total: price * qty}, keep: []}}
  - {id: end, type: discard}
