spouts:
  - {id: first, type: values, options: {fields: [a], rows: [early], reliable: true}}
  - {id: second, type: values, options: {fields: [a], rows: [late], after: first}}
bolts:
  - {id: child, type: shell, options: {command: [python3, child.py, fail_once], fields: [a]}}
  - {id: print, type: printer}
streams:
  - {from: first, to: child}
  - {from: child, to: print}
  - {from: second, to: print}
