# Revenue by product, from orders that each have a list of items:
#   storm-run topologies/revenue-by-product.yaml topologies/data/orders.jsonl
# The parser lists no fields, so it decodes those that the later steps name.
name: revenue-by-product

spouts:
  - {id: read, type: line-reader}

bolts:
  - {id: parse, type: json-parser, parallelism: auto}
  - {id: paid, type: filter, parallelism: auto, options: {where: status == "paid"}}
  - {id: items, type: unnest, parallelism: auto, options: {field: items, fields: [sku, qty, price]}}
  - id: total
    type: aggregate
    options:
      by: sku
      compute:
        revenue: sum(price * qty)
        orders: distinct(id)
        abroad: sum(qty) where buyer.country ~= "NO"
  - {id: print, type: printer, options: {sort: [-revenue], decimals: {revenue: 2}}}
