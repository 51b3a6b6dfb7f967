topology: revenue-by-product.yaml
cases:
  - name: adds up the items of the paid orders
    args: [data/orders.jsonl, --format, csv]
    expect: |
      sku,revenue,orders,abroad
      pot,27.50,1,1
      tea,25.50,2,4
      jam,3.20,1,
  - name: an item with no price is named by its order's line
    stdin: |
      {"id": 1, "status": "paid", "buyer": {}, "items": [{"sku": "tea", "qty": 1}]}
    status: 1
    stderr: ["stdin:1:", "price"]
