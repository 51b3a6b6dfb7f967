topology: enrich.yaml
cases:
  - name: names the country in any letter case, and keeps visits from elsewhere
    args: [--format, csv]
    ordered: false
    stdin: |
      {"page": "/shop", "from": "PE"}
      {"page": "/", "from": "no"}
      {"page": "/help", "from": "AQ"}
      {"page": "/about"}
    expect: |
      page,from,code,country
      /shop,PE,pe,Peru
      /,no,no,Norway
      /help,AQ,,
      /about,,,
