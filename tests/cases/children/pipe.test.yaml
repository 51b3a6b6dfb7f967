topology: pipe.yaml
cases:
  - name: takes what a filter writes at its end, also for tracked input
    args: [--set, 'child.options.command=[sort]', --set, config.topology.max.spout.pending=1]
    stdin: "b\nc\na\n"
    expect: "a\nb\nc\n"
  - name: no match is no failure
    args: [--set, 'child.options.command=[grep, z]']
    stdin: "a\n"
    expect: ""
  - name: passes arguments as they are
    args: [--set, 'child.options.command=[printf, "%s|%s|%s", "a b", "", "$HOME;*"]']
    expect: "a b||$HOME;*\n"
  - name: a filter may be done before its input
    topology: |
      spouts:
        - {id: make, type: generator, options: {count: 30000}}
      bolts:
        - {id: child, type: pipe, options: {command: [head, -n, 2], field: seq}}
      streams:
        - {from: make, to: child}
    expect: "0\n1\n"
  - name: status 1 with a complaint is a failure
    args: [--set, 'child.options.command=[sh, -c, "echo no luck >&2; exit 1"]']
    status: 1
    stderr: ["child[0]: no luck", "exited with status 1; its last errors were: no luck"]
  - name: names the signal that ended it
    args: [--set, 'child.options.command=[sh, -c, "kill -KILL $$"]']
    status: 1
    stderr: was ended by signal 9
  - name: a line that is not UTF-8 is a bad record
    args: [--set, 'child.options.command=[printf, "a\\377\\nb"]', --on-error, skip]
    expect: "b\n"
    stats: {child.skipped: 1}
  - name: lag is refused behind it
    topology: |
      spouts:
        - {id: read, type: line-reader}
      bolts:
        - {id: child, type: pipe, options: {command: [cat]}}
        - {id: count, type: counter, options: {window: {length: 1s, time: line, lag: 1s}}}
      streams:
        - {from: read, to: child}
        - {from: child, to: count}
    status: 2
    stderr: '"lag" cannot come after the pipe "child"'
  - name: a filter that keeps the run waiting is named, and may finish
    args: [--set, "child.options.command=[sh, -c, 'sleep 1.5; cat']", --set, config.topology.subprocess.timeout.secs=1]
    stdin: "a\n"
    expect: "a\n"
    stderr: has neither read nor written
