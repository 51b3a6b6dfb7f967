topology: bulk-mail.yaml
# The burst lasts half a second here, and the intervals are as much shorter.
cases:
  - name: five executors are saturated for eight times the burst
    simulate: true
    args: [&burst "--set=mail.options.phases=[{rate: 10000, for: 500ms}]",
           --stats-interval=50ms]
    stats:
      decorate.saturated_s: {min: 3.9, max: 4.1}
      decorate.peak_capacity: {min: 0.99}
  - name: four times as many shorten that, but leave the peak
    simulate: true
    args: [*burst, --stats-interval=50ms, --set=decorate.parallelism=20]
    stats:
      decorate.saturated_s: {min: 0.9, max: 1.1}
      decorate.peak_capacity: {min: 0.99}
  - name: past forty the peak falls
    simulate: true
    args: [*burst, --stats-interval=50ms, --set=decorate.parallelism=80]
    stats:
      decorate.saturated_s: 0
      decorate.peak_capacity: {min: 0.45, max: 0.6}
  - name: local-or-shuffle between balanced bolts saves the hop
    simulate: true
    args: ["--set=mail.options.phases=[{rate: 100, for: 2s}]", --hop=2ms]
    stats:
      decorate.remote: {min: 100}
      encode.remote: 0
      transmit.remote: 0
      transmit.executed: 200
