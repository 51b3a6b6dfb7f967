# Visits from an nginx access log: a visitor's requests are one visit until 30 minutes pass without any.
#   storm-run topologies/visits.yaml topologies/data/access.log
name: visits

spouts:
  - {id: read, type: line-reader}

bolts:
  - {id: parse, type: regex-parser, parallelism: 2, options: {preset: nginx}}
  - id: visits
    type: aggregate
    parallelism: 2
    options:
      by: ip
      compute: {began: min(time), ended: max(time), requests: count(), pages: distinct(path)}
      # nginx logs a request when it is done, so a line may be a little behind those before it.
      window: {gap: 30m, time: time, lag: 1m}
  - {id: print, type: printer, options: {fields: [ip, began, ended, requests, pages], sort: [began, ip]}}

streams:
  - {from: read, to: parse}
  - {from: parse, to: visits}
  - {from: visits, to: print}
