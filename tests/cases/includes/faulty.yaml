spouts:
  - {id: rows, type: line-reader}
  - {id: rows, type: line-reader}
bolt: []
