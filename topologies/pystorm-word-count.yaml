# Counts words with a Python bolt written on pystorm, as it would run on a Storm cluster:
#   storm-run topologies/pystorm-word-count.yaml topologies/data/storm.txt
# The first run installs pystorm in topologies/bolts/.venv.
name: pystorm-word-count

config:
  # Tracks every line, so that one is replayed should the bolt fail it or die.
  topology.max.spout.pending: 1000
  # Leaves time for that installation.
  topology.subprocess.timeout.secs: 120

spouts:
  - {id: read, type: line-reader}

bolts:
  - id: split
    type: shell
    parallelism: 2
    options:
      command: [bolts/in-venv.sh, bolts/split_words.py]
      fields: [word]
  - {id: count, type: counter, parallelism: 2}
  - id: print
    type: printer
    options: {sort: [-count, word]}

streams:
  - {from: read, to: split, grouping: shuffle}
  - {from: split, to: count, grouping: {type: fields, args: [word]}}
  - {from: count, to: print, grouping: global}
