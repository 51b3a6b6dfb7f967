spouts:
  - id: numbers
    type: shell-spout
    options: {command: [../../topologies/bolts/in-venv.sh, on_pystorm.py, Numbers], fields: [n]}
bolts:
  - id: picky
    type: shell
    options: {command: [../../topologies/bolts/in-venv.sh, on_pystorm.py, Picky], fields: [n]}
  - id: batch
    type: shell
    tick: 50ms
    options: {command: [../../topologies/bolts/in-venv.sh, on_pystorm.py, SumByParity], fields: [odd, sum]}
  - {id: total, type: aggregate, options: {by: odd, compute: {total: sum(sum)}}}
streams:
  - {from: numbers, to: picky}
  - {from: picky, to: batch}
  - {from: batch, to: total}
