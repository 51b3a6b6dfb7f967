topology: shell.yaml
cases:
  - name: the end of the input waits for a child that answers later
    args: [--set, "child.options.command=[python3, child.py, later, 0.1]"]
    stdin: "a\nb\nc\n"
    expect: "a\nb\nc\n"
  - name: it waits past the timeout for as long as the answers keep coming
    args: [--set, "child.options.command=[python3, child.py, later, 0.2]", --set, config.topology.message.timeout.secs=2]
    stdin: "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n"
    expect: "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n"
  - name: a child that never acks is waited for until the timeout
    args: [--set, "child.options.command=[python3, child.py, never_ack]", --set, config.topology.message.timeout.secs=1]
    stdin: "a\n"
    expect: "a\n"
    stderr: ['"child" task 0', has not acked a tuple in 1s, "acks: false"]
  - name: with acks false it is not waited for, tracked or not
    args: [--set, "child.options.command=[python3, child.py, never_ack]", --set, child.options.acks=false,
           --set, read.options.reliable=true, --set, config.topology.message.timeout.secs=3600]
    stdin: "a\nb\n"
    expect: "a\nb\n"
    stats: {read.acked: 2, read.failed: 0}

  - name: a failed tuple is a bad record
    args: [--set, "child.options.command=[python3, child.py, poisoned, fail]"]
    stdin: "a\npoison\n"
    status: 1
    stderr: ['stdin:2: the child of "child" task 0', 'failed the tuple "poison"', reliable, --on-error skip]
  - name: it can be skipped, also of a child that never acks
    args: [--set, "child.options.command=[python3, child.py, never_ack]", --set, child.options.acks=false,
           --set, config.topology.message.timeout.secs=3600, --on-error, skip]
    stdin: "a\npoison\nb\n"
    expect: "a\nb\n"
    stats: {child.skipped: 1}
  - name: it goes to the stream errors
    topology: failed.yaml
    expect: "fine\nbad: poison\n"
    ordered: false
  - name: a child may have a stream errors of its own
    args: [--set, "child.options.command=[python3, child.py, poisoned, fail]", --set, "child.options.streams={errors: [why]}"]
    stdin: "poison\n"
    status: 1
    stderr: 'stdin:1: the child of "child"'

  - name: what a child prints as it ends costs no later emit
    args: [--set, child.options.acks=false, --set,
           'child.options.command=[python3, child.py, last_words, bye, ''{"command": "emit", "tuple": ["last"]}'', end]']
    expect: "last\n"
    stderr: wrote "bye" to stdout
  - name: a last emit that does not fit fails the run
    args: [--set, child.options.acks=false, --set,
           'child.options.command=[python3, child.py, last_words, ''{"command": "emit", "tuple": []}'', end]']
    status: 1
    stderr: emitted 0 values
  - name: so does a child that is killed over tuples that it never acked
    args: [--set, child.options.acks=false, --set, "child.options.command=[python3, child.py, last_words, die]"]
    stdin: "a\n"
    status: 1
    stderr: was ended by signal 9
