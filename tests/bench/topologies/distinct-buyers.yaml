spouts:
  - {id: read, type: csv-reader, options: {fields: [buyer, region], types: {buyer: int}}}
bolts:
  - {id: total, type: aggregate, parallelism: auto, options: {by: region, compute: {buyers: distinct(buyer)}}}
  - {id: print, type: printer, options: {sort: region}}
