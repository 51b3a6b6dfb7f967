# The exceptions in Java logs, by class, with the place where each was last thrown:
#   storm-run topologies/errors-by-class.yaml topologies/data/*.java.log
# Add follow: true to the reader, and a window to the aggregate, for a live log.
name: errors-by-class

spouts:
  - id: read
    type: line-reader
    options:
      multiline: {start: '^\d{4}-\d\d-\d\d'}
      file-field: file

bolts:
  - id: parse
    type: regex-parser
    parallelism: auto
    options:
      pattern: '(?s)^(?P<time>\S+ \S+) +(?P<level>[A-Z]+) (?P<message>.*)'
      types: {time: time}
      keep: [file]
  - id: trace
    type: map
    parallelism: auto
    options:
      set:
        class: extract(message, [[(?m)^((?:\w+\.)+[\w$]*(?:Exception|Error))\b]], 1)
        place: extract(message, [[\n\s+at (.*)]], 1)
  - {id: thrown, type: filter, options: {where: class}}
  - id: count
    type: aggregate
    options:
      by: class
      compute: {errors: count(), files: distinct(file), last_at: "max_by(place, time)"}
  - {id: print, type: printer, options: {sort: [-errors, class]}}
