topology: top-words.yaml
cases:
  - name: ranks by count, and ties by word
    args: [data/storm.txt]
    expect: |
      rain	3	1
      morning	2	2
      wind	2	3
      came	1	4
      didn't	1	5
  - name: a text of stop words has no top
    stdin: The AND of a
    expect: ""
