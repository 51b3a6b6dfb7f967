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
  - name: its lines are a source of event time
    topology: |
      spouts:
        - {id: read, type: line-reader}
      bolts:
        - {id: child, type: pipe, options: {command: [cat]}}
        - {id: parse, type: json-parser, parallelism: 2, options: {fields: [ts]}}
        - {id: count, type: aggregate, options: {compute: {n: count()}, window: {length: 1s, time: ts, lag: 0s}}}
        - {id: print, type: printer}
      streams: [{from: read, to: child}, {from: child, to: parse}, {from: parse, to: count}, {from: count, to: print}]
    stdin: "{\"ts\": 100}\n{\"ts\": 1100}\n{\"ts\": 200}\n"
    expect: "0\t1000\t1\n1000\t2000\t1\n"
    stats: {count.late: 1}
  - name: a filter that keeps the run waiting is named, and may finish
    args: [--set, "child.options.command=[sh, -c, 'sleep 1.5; cat']", --set, config.topology.subprocess.timeout.secs=1]
    stdin: "a\n"
    expect: "a\n"
    stderr: has neither read nor written
