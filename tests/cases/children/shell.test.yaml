topology: shell.yaml
cases:
  - name: passes text through a child unchanged
    stdin: "a \"b\" \\ c\nend\n日本 😀\n"
    expect: "a \"b\" \\ c\nend\n日本 😀\n"
  - name: ends cleanly without any input
    expect: ""
  - name: takes JSON's types
    args: [--set, "child.options.command=[python3, child.py, say]", --format, json]
    stdin: |
      {"command": "emit", "need_task_ids": false, "tuple": [-7]}
      {"command": "emit", "need_task_ids": false, "tuple": [0.5]}
      {"command": "emit", "need_task_ids": false, "tuple": ["007"], "stream": null, "task": null}
      {"command": "emit", "need_task_ids": false, "tuple": [null]}
      {"command": "emit", "need_task_ids": false, "tuple": [{"b": [true], "a": 1}]}
    expect: |
      {"out":-7}
      {"out":0.5}
      {"out":"007"}
      {"out":null}
      {"out":{"b":[true],"a":1}}
  - name: keeps the digits of a whole number of any size
    args: [--set, "child.options.command=[python3, child.py, say]"]
    stdin: |
      {"command": "emit", "need_task_ids": false, "tuple": [9223372036854775807]}
      {"command": "emit", "need_task_ids": false, "tuple": [9223372036854775808]}
      {"command": "emit", "need_task_ids": false, "tuple": [-123456789012345678901234567890]}
      {"command": "emit", "need_task_ids": false, "tuple": [[18446744073709551617, "99999999999999999999", 0.10000000000000000000001]]}
    expect: |
      9223372036854775807
      9223372036854775808
      -123456789012345678901234567890
      ["18446744073709551617","99999999999999999999",0.1]
  - name: hands over the config, the context and the environment
    topology: handshake.yaml
    stdin: |
      conf/topology.name
      conf/shared
      conf/mine
      conf/topology.tick.tuple.freq.secs
      env/GREETING
      context/taskid
      context/task->component
      context/source->stream->grouping
      context/source->stream->fields
      context/stream->target->grouping
    expect: |
      0	handshake
      0	1
      0	["new"]
      0	3600
      0	hello
      0	1
      0	{"1":"Child","2":"__acker","3":"print","4":"read"}
      0	{"read":{"default":{"type":"FIELDS","fields":["line"]}}}
      0	{"read":{"default":["line"]}}
      0	{"default":{"print":{"type":"SHUFFLE"}}}
  - name: tells the child which tasks got a tuple, and loses none that it put aside meanwhile
    topology: receivers.yaml
    stdin: "nathan\njackson\n"
    expect: "nathan\tread:6\tkeyed:4\njackson\tread:6\tkeyed:3\n"
  - name: a sync that follows an error does not pass for the answer to a heartbeat
    args: [--set, "child.options.command=[python3, child.py, error_and_sync]", --set, child.options.acks=false]
    stdin: "a\nb\nc\nd\ne\n"
    expect: "a\nb\nc\nd\ne\n"
    stderr: "child[0]: oops"
  - name: a direct emit reaches the named task alone
    topology: direct.yaml
    stdin: |
      {"command": "emit", "task": 5, "tuple": ["second"]}
      {"command": "emit", "task": 3, "tuple": ["other"]}
    expect: "1\tsecond\n"
    stats: {other.executed: 1}
  - name: logs under the task's name, details only when debugging
    args: [--set, "child.options.command=[python3, child.py, say]", --set, config.topology.debug=True]
    stdin: |
      {"command": "log", "msg": "two\nlines"}
      {"command": "metrics", "name": "seen", "params": 3}
      {"command": "dance"}
    stderr: ["child[0]: two\n", "child[0]: lines\n", "metric seen: 3", unknown command "dance"]
  - name: gives one extra tick behind the last tuple
    args: [--set, "child.options.command=[python3, child.py, count]", --set, child.tick=1h]
    stdin: "a\nb\nc\n"
    expect: "3\n"
  - name: gives more while the child holds tuples
    args: [--set, "child.options.command=[python3, child.py, batch]", --set, child.tick=1h]
    stdin: "a\nb\nc\n"
    expect: "3\n"

  - name: names stray text
    args: [--set, "child.options.command=[python3, child.py, say]"]
    stdin: "debugging hello\n"
    status: 1
    stderr: ['"child"', "child.py, say", '"debugging hello"']
  - name: names an emit of the wrong width
    args: [--set, "child.options.command=[python3, child.py, say]"]
    stdin: '{"command": "emit", "tuple": [1, 2]}'
    status: 1
    stderr: emitted 2 values on the stream "default", whose fields are [out]
  - name: names a stream that is not declared
    args: [--set, "child.options.command=[python3, child.py, say]"]
    stdin: '{"command": "emit", "tuple": [1], "stream": "odd"}'
    status: 1
    stderr: the stream "odd", which the option "streams" does not declare
  - name: names a direct emit that nobody reads
    args: [--set, "child.options.command=[python3, child.py, say]"]
    stdin: '{"command": "emit", "tuple": [1], "task": 3}'
    status: 1
    stderr: emitted directly to task 3
  - name: names a crash, with the last stderr
    args: [--set, "child.options.command=[python3, child.py, poisoned, die]"]
    stdin: "poison\n"
    status: 1
    stderr: 'the child of "child" task 0, [python3, child.py, poisoned, die], exited with status 1; its last errors were: poisoned'
  - name: names the limit on silence
    args: [--set, "child.options.command=[python3, child.py, hang]", --set, config.topology.subprocess.timeout.secs=1]
    stdin: "a\n"
    status: 1
    stderr: 1s (topology.subprocess.timeout.secs)
  - name: names a program that does not exist
    args: [--set, "child.options.command=[no-such-program]"]
    status: 1
    stderr: "[no-such-program], cannot start: No such file or directory"
  - name: refuses a command that is written for a shell
    args: [--set, child.options.command=python3 child.py]
    status: 2
    stderr: no shell splits it

  - name: a spout's child hears of failures, within the pending limit
    topology: shell-spout.yaml
    args: [--set, "check.options.command=[python3, child.py, fail_once]", --set, config.topology.max.spout.pending=2]
    expect: "0\n1\n2\n3\n4\n5\n"
    ordered: false
    stats: {child.emitted: 12, child.acked: 6, child.failed: 6, child.max_pending: {max: 2}}
  - name: a spout's child gets its ids back as it sent them
    topology: shell-spout.yaml
    args: [--set, "child.options.command=[python3, child.py, long_ids_spout]"]
    expect: "sent\nsame\nsent\nsame\nsent\nsame\nsent\nsame\nsent\nsame\n"
    ordered: false
  - name: a failure that a spout's child is gone too soon to hear of is a bad record
    topology: shell-spout.yaml
    args: [--set, "child.options.command=[python3, child.py, hasty_spout]",
           --set, "check.options.command=[python3, child.py, forget_once]", --set, config.topology.message.timeout.secs=1]
    status: 1
    stderr: [exited before it could hear that its tuple with the id 7 failed, --on-error skip]
  - name: a spout's child that exits after an error fails the run
    topology: shell-spout.yaml
    args: [--set, "child.options.command=[python3, child.py, erring_spout]"]
    status: 1
    stderr: "exited after reporting an error; its last errors were: no such table"
  - name: a slow child that has reported errors still gets to finish
    args: [--set, 'child.options.command=[python3, child.py, slow_after_errors]']
    stdin: "bad\nbad\na\nb\n"
    expect: "a\nb\n"
