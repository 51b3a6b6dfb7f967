topology: shell.yaml
cases:
  - name: replays what fails
    args: [--set, read.options.reliable=true, --set, "child.options.command=[python3, child.py, fail_once]"]
    stdin: "a\nb\nc\n"
    expect: "a\nb\nc\n"
    ordered: false
    stats: {read.emitted: 6, read.acked: 3, read.failed: 3, child.acked: 3, child.failed: 3}
  - name: replays what times out
    args: [--set, read.options.reliable=true, --set, "child.options.command=[python3, child.py, forget_once]", --set, config.topology.message.timeout.secs=1]
    stdin: "a\nb\n"
    expect: "a\nb\n"
    ordered: false
  - name: a tuple that always fails is a bad record
    args: [--set, read.options.reliable=true, --set, "child.options.command=[python3, child.py, poisoned, fail]"]
    stdin: "a\npoison\n"
    status: 1
    stderr: 'stdin:2: "poison" failed or timed out 4 times, and "max-replays" is 3'
  - name: a tuple that kills the child takes no other with it
    args: [--set, read.options.reliable=true, --set, "child.options.command=[python3, child.py, poisoned, die]",
           --set, read.options.max-replays=1, --on-error, skip]
    stdin: "a\npoison\nb\nc\n"
    expect: "a\nb\nc\n"
    stderr: starting it again
    stats: {read.skipped: 1, read.failed: 2}
  - name: a child is started again only three times in a row
    args: [--set, read.options.reliable=true, --set, "child.options.command=[python3, child.py, poisoned, die]", --set, read.options.max-replays=9]
    stdin: "poison\n"
    status: 1
    stderr: having been started again 3 times in a row
  - name: any tracking spout has the stream errors
    topology: errors.yaml
    expect: "fine\nbad: poison\n"
    ordered: false
  - name: a tuple with several anchors fails all its trees
    topology: anchors.yaml
    args: [--on-error, skip]
    stats: {rows.failed: 3, check.failed: 1}
  - name: a tree fails if any of its branches does
    topology: branches.yaml
    args: [--on-error, skip]
    stdin: "one poison\ntwo three\n\n"
    expect: "one\none\ntwo\nthree\n"
    ordered: false
    stats: {read.acked: 2, read.failed: 2}
  - name: one pending tuple gets through a combiner and windows with lag
    topology: windows.yaml
    expect: "1000\t2000\t2\n2000\t3000\t2\n4000\t5000\t1\n"
    stats: {rows.acked: 5, rows.max_pending: 1, count.late: 0}
  - name: rows in order are never late behind children that hold many
    topology: in-order.yaml
    stats: {count.late: 0, count.emitted: 300}
  - name: nor behind those that do not anchor
    topology: in-order.yaml
    args: [--set, "child.options.command=[python3, child.py, no_anchors]"]
    stats: {count.late: 0, count.emitted: 300}
  - name: a spout that starts after a tracking one waits for its replays
    topology: after.yaml
    expect: "early\nlate\n"
  - name: a tracking spout that is stopped ends once nothing is pending
    topology: |
      config: {topology.max.spout.pending: 3}
      spouts:
        - {id: make, type: generator, options: {count: 1000000000000}}
      bolts:
        - {id: slow, type: work, cost: 1ms}
        - {id: count, type: aggregate, options: {compute: {first: min(seq)}}}
      streams:
        - {from: make, to: slow}
        - {from: slow, to: count}
    args: [--duration, 100ms]
    stats: {make.failed: 0, make.max_pending: {max: 3}}
