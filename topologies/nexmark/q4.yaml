# The average winning price in each category.
includes:
  - {file: winners.yaml}
bolts:
  - {id: average, type: aggregate, options: {by: category, compute: {price: mean(bid_price)}, window: none}}
streams:
  - {from: winners, to: average}
