topology: world-cup.yaml
# A fiftieth of the rate at fifty times the costs gives the same loads.
cases:
  - name: the hot tag saturates its counter, while the parsers have room
    simulate: true
    args:
      - "--set=posts.options.phases=[{rate: 12000, for: 2s}]"
      - --set=posts.options.keys=200
      - --set=parse.cost=2500us
      - --set=count.cost=500us
    stats:
      count.executed: 24000
      count.capacity: {min: 0.95}
      count.saturated_s: {min: 3.2, max: 3.9}
      parse.peak_capacity: {min: 0.7, max: 0.8}
  - name: four times the counters do not help
    simulate: true
    args:
      - "--set=posts.options.phases=[{rate: 12000, for: 2s}]"
      - --set=parse.cost=2500us
      - --set=count.cost=500us
      - --set=count.parallelism=64
    stats:
      count.saturated_s: {min: 2.9}
