# ${…} in a topology, with the properties of substitution/.
cases:
  - name: placeholders, several to a scalar, also unquoted inside brackets
    topology: &rows |
      spouts:
        - id: rows
          type: values
          options: {fields: [${field}], rows: [${word}-${word}, "${tricky}", ${names[1]}, $${word}, $5, ${tasks}, "${tasks}"]}
      bolts: [{id: print, type: printer, options: {format: json}}] # ${unset} in a comment
      streams: [{from: rows, to: print}]
    args: [--properties, substitution/dev.properties]
    expect: |
      {"n":"golda-golda"}
      {"n":"a: [1, 2] # ${word}"}
      {"n":"bo, jr"}
      {"n":"${word}"}
      {"n":"$5"}
      {"n":3}
      {"n":"3  "}
  - name: --filter is the same, and a later file wins
    topology: |
      spouts: [{id: load, type: generator, options: {count: 1, hot: {${word}: 1}}}]
      bolts: [{id: count, type: counter, parallelism: ${tasks}}]
      streams: [{from: load, to: count}]
    args: [--filter=substitution/dev.properties, --filter, substitution/later.properties]
    expect: "mike\t1\n"
  - name: without properties
    topology: *rows
    status: 2
    stderr: [the property "word" is not set, give it in --properties FILE]
  - name: each faulty placeholder is shown at its place
    topology: |
      config:
        a: |
          ${word}
          and ${wrod}
        b: ${ENV-STORM_RUN_NEVER_SET}
        c: ${names[2]}
        d: ${word[0]}
        e: ${word
        f: ${pasted[1]}
        golda: 1
        ${word}: 2
    args: [--properties, substitution/dev.properties]
    status: 2
    stderr:
      - 'topology.yaml:4:9: the property "wrod" is not set'
      - did you mean "word"?
      - the environment variable "STORM_RUN_NEVER_SET" is not set
      - the property "names" has only 2 items
      - the property "word" is no list
      - the property "pasted" has a no-break space
      - this ${ is never closed
      - the key "golda" is repeated
  - name: an unreadable properties file
    topology: *rows
    args: [--properties, nowhere.properties]
    status: 2
    stderr: cannot read nowhere.properties
