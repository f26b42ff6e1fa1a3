# A SQL query. Each test has other rows, so a query that spells out the sample's answer fails the rest.
points: 20
build: none
submit: [loans.sql]
provide: [schema.sql]
compare: lines
tests:
  - name: sample
    # An argument that starts with a comment is read as SQL alone, so .print and .read are syntax errors in it.
    # -safe refuses the SQL that opens other files, such as ATTACH and readfile().
    run: &query |
      set -e
      query=$(cat loans.sql)
      rm -f library.db
      cat schema.sql rows.sql | sqlite3 -init /dev/null -bail library.db
      sqlite3 -init /dev/null -bail -safe -readonly library.db "/**/ $query"
    files: {rows.sql: rows/sample.sql}
    stdout: |
      north|2
      south|1
    visible: true
  - name: nothing-out
    run: *query
    files: {rows.sql: rows/nothing-out.sql}
    stdout: |
      west|1
      east|0
      hill|0
  - name: one-name-twice
    run: *query
    files: {rows.sql: rows/one-name-twice.sql}
    stdout: |
      lake|3
      park|2
      lake|1
  - name: equal-numbers
    run: *query
    files: {rows.sql: rows/equal-numbers.sql}
    stdout: |
      bay|1
      mill|1
      wood|1
