# A mailing of 10,000 messages a second for 10 seconds, on a quiet day. Decorating a message takes 4 ms:
#   storm-run simulate topologies/bulk-mail.yaml --hop 2ms
#   storm-run advise topologies/bulk-mail.yaml --simulate
name: bulk-mail

config:
  topology.workers: 5

spouts:
  - id: mail
    type: generator
    options:
      phases: [{rate: 20, for: 5s}, {rate: 10000, for: 10s}, {rate: 20, for: 15s}]

bolts:
  - {id: decode, type: work, cost: 200us, parallelism: 5}
  - {id: decorate, type: work, cost: 4ms, parallelism: 5}
  - {id: encode, type: work, cost: 300us, parallelism: 5}
  - {id: transmit, type: work, cost: 600us, parallelism: 10}
  - {id: sent, type: discard}

streams:
  - {from: mail, to: decode, grouping: shuffle}
  - {from: decode, to: decorate, grouping: shuffle}
  # Every worker has as many executors of these as the next, so they stay even without leaving it.
  - {from: decorate, to: encode, grouping: local-or-shuffle}
  - {from: encode, to: transmit, grouping: local-or-shuffle}
  - {from: transmit, to: sent}
