topology: |
  spouts: [{id: read, type: line-reader}]
  bolts: [{id: parse, type: regex-parser, options: {preset: syslog, year: 2026}}, {type: printer, options: {format: json}}]
cases:
  - name: syslog in its forms
    args: [--set, parse.options.zone=+01:00]
    stdin: |
      Mar  2 10:05:00 web1 sshd[77]: Accepted: yes
      <13>Mar 02 10:05:00.250 web1 kernel: [1.5] up
      Mar  2 10:05:00 web1 last message repeated 3 times: really
      Mar  2 10:05:00 cron[8]: no host
      2026-03-02T09:05:00.123456+00:00 web1 postfix/smtpd[9]:

      <34>1 2026-03-02T09:05:00Z web1 app worker-1 ID7 [a@1 k="x\"]"][b@1] hello
      <34>1 - - - - - -
    expect: |
      {"time":1772442300000,"host":"web1","app":"sshd","pid":77,"message":"Accepted: yes"}
      {"time":1772442300250,"host":"web1","app":"kernel","pid":null,"message":"[1.5] up"}
      {"time":1772442300000,"host":"web1","app":null,"pid":null,"message":"last message repeated 3 times: really"}
      {"time":1772442300000,"host":null,"app":"cron","pid":8,"message":"no host"}
      {"time":1772442300123,"host":"web1","app":"postfix/smtpd","pid":9,"message":""}
      {"time":1772442300000,"host":"web1","app":"app","pid":"worker-1","message":"hello"}
      {"time":null,"host":null,"app":null,"pid":null,"message":""}
  - {name: another log is no syslog, stdin: "12:00 web1 hello\n", status: 1, stderr: "stdin:1: not a line of syslog"}

  - name: a directive of nginx, copied whole
    topology: |
      spouts: [{type: line-reader}]
      bolts:
        - type: regex-parser
          options:
            log-format: |
              log_format timed '$remote_addr - $remote_user [$time_local] "$request" '
                               '$status $scheme://$host$request_uri $upstream_status $upstream_response_time "$http_user_agent"';
        - {type: printer, options: {format: json}}
    stdin: |
      192.0.2.1 - a b [02/Mar/2026:10:05:00 +0100] "GET /\xC3\xA9 HTTP/1.1" 200 https://shop.example/a?b 502, 200 0.100, 0.200 : - "x \x22y\x22"
      192.0.2.1 - - [02/Mar/2026:10:05:00 +0100] "\x16\xFF" 400 http://_/ - - "-"
    expect: |
      {"remote_addr":"192.0.2.1","remote_user":"a b","time_local":1772442300000,"request":"GET /é HTTP/1.1","status":200,"scheme":"https","host":"shop.example","request_uri":"/a?b","upstream_status":200,"upstream_response_time":0.3,"http_user_agent":"x \"y\""}
      {"remote_addr":"192.0.2.1","remote_user":null,"time_local":1772442300000,"request":"\\x16\\xFF","status":400,"scheme":"http","host":"_","request_uri":"/","upstream_status":null,"upstream_response_time":null,"http_user_agent":null}
  - name: a format of Apache
    topology: &apache |
      spouts: [{type: line-reader}]
      bolts:
        - {id: parse, type: regex-parser, options: {log-format: '%h %l %u %t \"%r\" %>s %b \"%{User-Agent}i\" %D'}}
        - {type: printer, options: {format: json}}
    stdin: |
      192.0.2.1 - ada [02/Mar/2026:10:05:00 +0100] "GET / HTTP/1.1" 304 - "a \"b\" \\" 1500
    expect: |
      {"remote_addr":"192.0.2.1","remote_logname":null,"remote_user":"ada","time_local":1772442300000,"request":"GET / HTTP/1.1","status":304,"body_bytes_sent":null,"http_user_agent":"a \"b\" \\","request_time_us":1500}
  - name: a line with another field in front is not shifted
    topology: *apache
    args: [--set, "parse.options.log-format=$remote_addr - $remote_user"]
    stdin: "shop.example 192.0.2.1 - ada\n"
    status: 1
    stderr: does not fit the `log-format`
  - name: nor is one with more behind
    topology: *apache
    args: [--set, "parse.options.log-format=$status $uri"]
    stdin: "200 /a 0.25\n"
    status: 1
    stderr: does not fit the `log-format`
  - name: an address with a port, and a variable twice
    topology: *apache
    args: [--set, "parse.options.log-format='%h:%{remote}p %s %>s'"]
    stdin: "2001:db8::1:443 302 200\n"
    expect: |
      {"remote_addr":"2001:db8::1","remote_port":443,"status":200}
  - {name: variables that touch, topology: *apache, args: [--set, parse.options.log-format=$a$b], status: 2, stderr: nothing shows where "a" ends}
  - {name: an unknown code, topology: *apache, args: [--set, "parse.options.log-format='%h %Z'"], status: 2, stderr: '"%Z" is no code'}

  - name: logfmt
    args: [--set, parse.type=logfmt-parser, --set, "parse.options={}"]
    stdin: |
      at=1 msg="a \"b\"\n c=d" url=/x?y=1 cached empty= at=2

      	n=007
    expect: |
      {"at":"2","msg":"a \"b\"\n c=d","url":"/x?y=1","cached":"true","empty":""}
      {"n":"007"}
  - {name: prose is no logfmt, args: [--set, parse.type=logfmt-parser, --set, "parse.options={}"], stdin: "panic in main\n", status: 1, stderr: has no key=value}
  - {name: nor is JSON, args: [--set, parse.type=logfmt-parser, --set, "parse.options={}"], stdin: '{"a":"b=c"}', status: 1, stderr: not logfmt}
  - {name: an open quote, args: [--set, parse.type=logfmt-parser, --set, "parse.options={}"], stdin: 'a="b c=d', status: 1, stderr: never closed}

  - name: a record goes from one start to the next, and its lines are joined by LF
    topology: &records |
      spouts: [{id: read, type: line-reader, options: {multiline: {start: '^\d'}, file-field: file}}]
      bolts: [{type: printer, options: {format: json}}]
    stdin: "\uFEFF1 a\r\n\tb\r\n\r\n2\r\n3 c\r\n d"
    expect: &three |
      {"line":"1 a\n\tb\n","file":"stdin"}
      {"line":"2","file":"stdin"}
      {"line":"3 c\n d","file":"stdin"}
  - {name: also with CR alone, topology: *records, stdin: "1 a\r\tb\r\r2\r3 c\r d\r", expect: *three}
  - name: lines before the first start are a record, with a warning
    topology: *records
    stdin: "a\nb\n1\n"
    expect: "{\"line\":\"a\\nb\",\"file\":\"stdin\"}\n{\"line\":\"1\",\"file\":\"stdin\"}\n"
    stderr: the first lines do not match
  - name: a bad record is named by its first line
    args: [--set, "read.options.multiline={start: ^\\S}"]
    stdin: "Mar  2 10:05:00 web1 app: a\n b\nother\n c\n"
    status: 1
    stderr: "stdin:3:"
  - {name: a start that is no pattern, topology: *records, args: [--set, "read.options.multiline.start=("], status: 2, stderr: '"start" is not valid'}
