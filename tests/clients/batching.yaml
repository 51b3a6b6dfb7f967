spouts:
  - {id: numbers, type: values, options: {fields: [n], rows: [1, 2, 3, 4], reliable: true}}
bolts:
  - id: batch
    type: shell
    tick: 1h
    options: {command: [../../topologies/bolts/in-venv.sh, on_pystorm.py, SumByParity], fields: [odd, sum]}
streams:
  - {from: numbers, to: batch}
