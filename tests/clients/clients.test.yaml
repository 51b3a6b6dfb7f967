# Run by ./dev test-clients, which fetches Storm's own clients and puts them on the search paths.
topology: sentences.yaml
cases:
  - name: storm.py's Spout and BasicBolt
    expect: "the\t2\ncow\t1\nmoon\t1\n"
    ordered: false
    stats: {sentences.acked: 2}
  - name: storm.js's Spout and BasicBolt
    args: [--set, "sentences.options.command=[node, on_storm_js.js, Sentences]",
           --set, "split.options.command=[node, on_storm_js.js, Split]"]
    expect: "the\t2\ncow\t1\nmoon\t1\n"
    ordered: false
    stats: {sentences.acked: 2}
  - name: storm.py's Spout exits with 0 after an exception, which fails the run
    args: [--set, "sentences.options.command=[python3, on_storm_py.py, Broken]"]
    status: 1
    stderr: [exited after reporting an error, no such queue]
  - name: storm.py's BasicBolt loses no untracked tuple at the end of the input
    topology: many-words.yaml
    expect: "2000\n"
  - name: storm.js's BasicBolt loses none either
    topology: many-words.yaml
    args: [--set, "split.options.command=[node, on_storm_js.js, Split]", --set, make.options.count=20000]
    expect: "20000\n"
  - name: pystorm's ReliableSpout replays what its Bolt fails, into its BatchingBolt
    topology: pystorm.yaml
    expect: "0\t90\n1\t100\n"
    ordered: false
    stats: {numbers.acked: 20, numbers.failed: 4}
  - name: pystorm's BatchingBolt lets go of its last batch without waiting for its ticks
    topology: batching.yaml
    expect: "0\t6\n1\t4\n"
    ordered: false
    stats: {numbers.acked: 4, numbers.failed: 0}
  - name: pystorm's TicklessBatchingBolt is waited for
    topology: later.yaml
    expect: "15\n"
  - name: so are the callbacks of storm.js
    topology: later.yaml
    args: [--set, "child.options.command=[node, on_storm_js.js, Later]"]
    expect: "15\n"
  - name: an untracked tuple at which pystorm's Bolt raises is a bad record
    topology: later.yaml
    args: [--set, "child.options.command=[../../topologies/bolts/in-venv.sh, on_pystorm.py, Picky]", --on-error, skip]
    expect: "10\n"
    stats: {child.skipped: 1}
