spouts:
  - {id: read, type: line-reader}
bolts:
  - {id: child, type: pipe, options: {command: [cat]}}
streams:
  - {from: read, to: child}
