# Adds the name of its country to each visit as it comes, so the input may be endless:
#   echo '{"page": "/shop", "from": "PE"}' | storm-run topologies/enrich.yaml
name: enrich

spouts:
  - {id: read, type: line-reader}
  - id: countries
    type: csv-reader
    options: {paths: data/countries.csv, fields: [code, country]}

bolts:
  - {id: visits, type: json-parser, options: {fields: [page, from]}}
  - id: enrich
    type: hash-join
    parallelism: 2
    options:
      inputs:
        - {from: visits, key: [from]}
        - {from: countries, key: [code]}
      join: left
      compare: [ignore-case]

streams:
  - {from: read, to: visits}
  # Every task has all the countries, so a visit can go to any, however many come from one country.
  - {from: visits, to: enrich, grouping: shuffle}
  - {from: countries, to: enrich, grouping: all}
