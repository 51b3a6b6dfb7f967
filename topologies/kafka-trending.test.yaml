# Stdin stands in for the topic, so these need no broker. tests/cluster runs the sample against one.
topology: kafka-trending.yaml
cases:
  - name: ranks the tags of each window
    args:
      - --set=read.type=line-reader
      - "--set=read.options={field: value}"
      - "--set=count.options.window={length: 10s, time: ts, lag: 10s, idle: 10s}"
      - --set=write.type=printer
      - "--set=write.options={format: json}"
    stdin: |
      {"ts": 1000, "text": "#storm #rain"}
      {"ts": 2000, "text": "#Storm"}
      {"ts": 11000, "text": "#sun"}
    expect: |
      {"window_start":0,"window_end":10000,"tag":"#storm","count":2,"rank":1}
      {"window_start":0,"window_end":10000,"tag":"#rain","count":1,"rank":2}
      {"window_start":10000,"window_end":20000,"tag":"#sun","count":1,"rank":1}
  - name: the writer gets a post in the 60 windows of the next 5 minutes
    args: [--set=read.type=line-reader, "--set=read.options={field: value}", --set=write.options.dry-run=true]
    stdin: '{"ts": 1772442001000, "text": "#storm"}'
    stats: {write.executed: 60}
  - name: a message that is no post is kept, and the run goes on
    args: [--set=read.type=line-reader, "--set=read.options={field: value}", --set=write.options.dry-run=true]
    stdin: |
      not JSON
      {"text": "#timeless"}
      {"ts": 1772442001000, "text": "#storm"}
    stats: {rejects.executed: 2, write.executed: 60}
