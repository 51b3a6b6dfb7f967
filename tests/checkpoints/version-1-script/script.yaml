# A script of which the checkpoint holds nothing. That was made by release 0.1.0 with
#   storm-run script.yaml --state script
spouts:
  - {id: read, type: line-reader, options: {paths: lines.txt}}
bolts:
  - id: tally
    type: script
    options:
      fields: [n]
      lua: |
        local n = 0
        function process(t) n = n + 1 end
        function finish() emit(n) end
streams:
  - {from: read, to: tally}
