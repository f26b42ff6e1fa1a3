import sys
from pathlib import Path

folder = Path(sys.argv[1])
for file in sorted(folder.iterdir()):
    place = folder / file.suffix[1:].lower() / file.name
    if file.is_file() and file.suffix and not place.exists():
        place.parent.mkdir(exist_ok=True)
        file.rename(place)
