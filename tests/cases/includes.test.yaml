# Including files. A topology written here has no folder, so its includes start at the working directory.
cases:
  - name: includes nest, and each file's paths start at its own folder
    topology: includes/nested.yaml
    expect: "beside the reader\nfurther down\n"
  - name: the same from the working directory
    topology: |
      includes: [includes/nested.yaml]
    expect: "beside the reader\nfurther down\n"
  - name: --set reaches an included component
    topology: includes/nested.yaml
    args: [--set, print.options.limit=1]
    expect: "beside the reader\n"
  - name: the including file wins
    topology: |
      includes: [{file: includes/base.yaml, override: false}]
      config: {topology.workers: 1}
      spouts: [{id: rows, type: values, options: {fields: [from], rows: [own]}}]
    expect: "own\n"
    stats: {print.remote: 0}
  - name: unless the include overrides, which replaces whole definitions
    topology: |
      includes: [{file: includes/base.yaml, override: true}]
      config: {topology.workers: 1}
      spouts: [{id: rows, type: values, options: {fields: [from], rows: [own]}}]
      bolts: [{id: print, type: printer, options: {with-task: true}}]
    expect: "included\n"
    stats: {print.remote: 1}
  - name: a file that is included twice counts once
    topology: |
      includes: [includes/base.yaml, includes/base.yaml]
    expect: "included\n"
  - name: of two streams with the same ends, the included one counts
    topology: |
      includes: [includes/base.yaml]
      streams: [{from: rows, to: print, grouping: all}]
    args: [--set, print.parallelism=2]
    expect: "included\n"
    stderr: base.yaml:4 replaces this one
  - name: a resource is found from a folder above
    topology: includes/configs/resource.yaml
    expect: "included\n"
  - name: mistakes in an included file are shown there
    topology: |
      includes: [includes/faulty.yaml]
      spouts: [{id: other, type: line-reader}]
    status: 2
    stderr: ["faulty.yaml:3:10: the id \"rows\" is already used on line 2", "faulty.yaml:4:1: unknown key \"bolt\""]
  - name: a missing file
    topology: |
      includes: [{file: nowhere.yaml, overide: true}]
    status: 2
    stderr: ["topology.yaml:1:19: there is no file \"nowhere.yaml\" to include", 'did you mean "override"?']
  - name: a cycle, however its paths are spelt
    topology: includes/cycle/first.yaml
    status: 2
    stderr: "the includes form a cycle: includes/cycle/first.yaml -> includes/cycle/second.yaml -> includes/cycle/first.yaml"
