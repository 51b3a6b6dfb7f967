topology: visits.yaml
cases:
  - name: gives each visitor's requests as one visit
    args: [data/access.log, --format, csv]
    expect: |
      ip,began,ended,requests,pages
      203.0.113.9,2026-03-02T09:00:01Z,2026-03-02T09:01:45Z,3,3
      198.51.100.4,2026-03-02T09:00:20Z,2026-03-02T09:00:31Z,2,2
      2001:db8::7,2026-03-02T09:00:59Z,2026-03-02T09:01:00Z,2,2
      192.0.2.55,2026-03-02T09:01:12Z,2026-03-02T09:01:12Z,1,0
  - name: a pause of more than 30 minutes begins another
    args: [--format, csv]
    stdin: |
      192.0.2.1 - - [02/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 1 "-" "-"
      192.0.2.1 - - [02/Mar/2026:10:30:00 +0000] "GET / HTTP/1.1" 200 1 "-" "-"
      192.0.2.1 - - [02/Mar/2026:11:00:01 +0000] "GET / HTTP/1.1" 200 1 "-" "-"
    expect: |
      ip,began,ended,requests,pages
      192.0.2.1,2026-03-02T10:00:00Z,2026-03-02T10:30:00Z,2,1
      192.0.2.1,2026-03-02T11:00:01Z,2026-03-02T11:00:01Z,1,1
