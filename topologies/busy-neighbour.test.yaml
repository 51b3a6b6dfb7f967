topology: busy-neighbour.yaml
# A tenth of the rate at ten times the cost gives the same loads.
cases:
  - name: the spout's neighbour gets everything
    simulate: true
    args: ["--set=posts.options.phases=[{rate: 3750, for: 2s}]", --set=parse.cost=500us]
    stats:
      parse.remote: 0
      parse.capacity: {min: 0.99}
      parse.saturated_s: {min: 3.7, max: 3.8}
  - name: in one worker it is a shuffle, and the parsers have room
    simulate: true
    args:
      - "--set=posts.options.phases=[{rate: 3750, for: 2s}]"
      - --set=parse.cost=500us
      - --set=config.topology.workers=1
    stats:
      parse.capacity: {min: 0.45, max: 0.48}
