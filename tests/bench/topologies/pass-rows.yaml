spouts:
  - {id: read, type: csv-reader}
bolts:
  - {id: paid, type: filter, options: {where: status == "paid"}}
  - {id: print, type: printer, options: {format: csv}}
