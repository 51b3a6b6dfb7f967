spouts:
  - {id: read, type: csv-reader, options: {types: {qty: int, price: float, rate: float}}}
bolts:
  - {id: paid, type: filter, options: {where: status == "paid"}}
  - {id: total, type: aggregate, options: {by: region, compute: {revenue: sum(qty * price * rate)}}}
  - {id: print, type: printer, options: {sort: region, decimals: {revenue: 4}}}
