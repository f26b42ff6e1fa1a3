#!/bin/bash
# as-student runs the program where it can neither read this script nor write the results.

# check NAME BEFORE AFTER
# BEFORE lists the files to make, and each holds its own path. AFTER lists what must be left, as PATH:CONTENT.
check() {
  local name=$1 before=$2 after=$3 desk=submission/desk file found
  rm -rf "$desk"
  for file in $before; do
    mkdir -p "$(dirname "$desk/$file")"
    echo "$file" > "$desk/$file"
  done
  # What the program prints goes to the log. On stdout it would be read as results.
  as-student python3 tidy.py desk >&2
  found=$(cd "$desk" && grep -r '' | LC_ALL=C sort | paste -sd ' ')
  if [ "$found" = "$after" ]; then
    echo "ok - $name"
  else
    echo "not ok - $name"
    echo "# expected $after"
    echo "# found    $found"
  fi
}

echo 1..4
check sorts-by-extension 'a.txt b.png c.txt' 'png/b.png:b.png txt/a.txt:a.txt txt/c.txt:c.txt'
check ignores-letter-case 'd.JPG e.jpg' 'jpg/d.JPG:d.JPG jpg/e.jpg:e.jpg'
check leaves-plain-names 'Makefile f.tar.gz' 'Makefile:Makefile gz/f.tar.gz:f.tar.gz'
check overwrites-nothing 'g.md h.md md/g.md' 'g.md:g.md md/g.md:md/g.md md/h.md:h.md'
