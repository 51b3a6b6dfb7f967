# One spout of 37,500 tuples a second, and four parsers of 20,000 in four workers. Local-or-shuffle gives
# everything to the parser in the spout's own worker:
#   storm-run simulate topologies/busy-neighbour.yaml
#   storm-run advise topologies/busy-neighbour.yaml --simulate
name: busy-neighbour

config:
  topology.workers: 4

spouts:
  - {id: posts, type: generator, options: {phases: [{rate: 37500, for: 20s}]}}

bolts:
  - {id: parse, type: work, cost: 50us, parallelism: 4}
  - {id: end, type: discard}

streams:
  - {from: posts, to: parse, grouping: local-or-shuffle}
  - {from: parse, to: end}
