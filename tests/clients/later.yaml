spouts:
  - {id: numbers, type: values, options: {fields: [n], rows: [1, 2, 3, 4, 5]}}
bolts:
  - id: child
    type: shell
    options: {command: [../../topologies/bolts/in-venv.sh, on_pystorm.py, SumOnTimer], fields: [n]}
  - {id: total, type: aggregate, options: {compute: {total: sum(n)}}}
streams:
  - {from: numbers, to: child}
  - {from: child, to: total}
