spouts:
  - {id: read, type: line-reader}
bolts:
  - id: parse
    type: regex-parser
    parallelism: auto
    options:
      log-format: >-
        $remote_addr - $remote_user [$time_local] "$method $path $protocol" $status $body_bytes_sent
        "$http_referer" "$http_user_agent" $request_time
  - id: total
    type: aggregate
    parallelism: auto
    options:
      by: path
      window: {length: 5m, time: time_local}
      compute: {error_rate: mean(status >= 500 and 1 or 0), p95: p95(request_time)}
  - {id: print, type: printer, options: {decimals: {error_rate: 4, p95: 3}}}
