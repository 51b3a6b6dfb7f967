topology: errors-by-class.yaml
cases:
  - name: counts each trace once, under its outermost class
    args: [data/shop.java.log, data/mail.java.log, --format, csv]
    expect: |
      class,errors,files,last_at
      java.lang.NullPointerException,2,2,mail.Envelope.to(Envelope.java:12)
      java.io.UncheckedIOException,1,1,shop.Stock.reserve(Stock.java:77)
