import sys
from pathlib import Path

try:
    lines = len(Path(sys.argv[1]).read_bytes().splitlines())
except OSError:
    print("cannot open", sys.argv[1], file=sys.stderr)
    sys.exit(2)
if len(sys.argv) > 2:
    Path(sys.argv[2]).write_text(f"{lines}\n")
else:
    print(lines)
