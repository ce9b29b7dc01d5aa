"""Reading a large local Qdrant file and a large server, against fetching and decoding the same records bare.

python -m tests.benchmarks.stores [RECORDS]
"""

import random
import sqlite3
import sys
import uuid
from contextlib import closing
from hashlib import md5

from tests.benchmarks.measure import Run, median, report, run, throwaway_home
from tests.benchmarks.scan import sentences
from tests.sources.remote.small_servers import serving
from tests.sources.small_stores import pickled_point
from tests.support import MEMCURATE, PROJECT, Checkout

RECORDS = 20_000
DIMENSIONS = 1536
REPEATS = 5

# Each program is timed from inside, since starting Python would take longer than the bare fetch.
TIMED = """
import io, json, pickle, sqlite3, sys, time, urllib3, sqlite_utils
from curator.sources.discovery import open_source
from curator.sources.remote import catalog
class Point: pass
class Unpickler(pickle.Unpickler):
    def find_class(self, *_): return Point
location, count, wall, cpu = sys.argv[1], 0, time.perf_counter(), time.process_time()
{}
open(sys.argv[2], "w").write(f"{{time.perf_counter() - wall}} {{time.process_time() - cpu}} {{count}}")
"""
OURS = "count = sum(1 for _ in open_source(location).read())"
BARE_FILE = """
for (point,) in sqlite3.connect(location).execute("SELECT point FROM points"):
    count += bool(Unpickler(io.BytesIO(point)).load())
"""
UNDECODED_FILE = 'count = sum(1 for _ in sqlite3.connect(location).execute("SELECT point FROM points"))'
BARE_SERVER = """
asked = {"limit": 500, "offset": 0}
while asked["offset"] is not None:
    page = urllib3.request("POST", f"{location}/points/scroll", json=asked).json()["result"]
    count, asked["offset"] = count + len(page["points"]), page["next_page_offset"]
"""


def payloads(count, chance):
    for number, text in enumerate(sentences(count, chance)):
        saved = f"2026-05-01T10:00:00.{number:06}+00:00"
        yield {
            "data": text,
            "hash": md5(text.encode()).hexdigest(),
            "text_lemmatized": text.lower(),
            "user_id": "dev",
            "role": "user",
            "created_at": saved,
            "updated_at": saved,
        }


def timed_inside(program, location, count, home):
    peak = run([sys.executable, "-c", TIMED.format(program), location, home / "time"], PROJECT).megabytes
    wall, cpu, read = (home / "time").read_text().split()
    assert int(read) == count
    return Run(float(wall), float(cpu), peak)


def compare(name, bare, location, count, home):
    pairs = [
        [timed_inside(program, location, count, home) for program in (OURS, bare)] for _ in range(REPEATS)
    ]
    report(f"Reading {count:,} records of {name}", *map(median, zip(*pairs, strict=True)), 3)
    scan = run([*MEMCURATE, "scan", location, "--repo", home / "shop", "--db", home / f"{name}.db"], PROJECT)
    print(f"  A whole first scan: {scan.cpu:.1f} s of CPU, {scan.megabytes:.0f} MB", flush=True)


def main(count=RECORDS):
    chance = random.Random(1)
    points = [{"id": str(uuid.uuid4()), "payload": payload} for payload in payloads(count, chance)]
    vector = [chance.random() for _ in range(DIMENSIONS)]

    def scroll(request):
        start = request.body["offset"] or 0
        end = start + request.body["limit"]
        return 200, {
            "result": {"points": points[start:end], "next_page_offset": end if end < count else None}
        }

    with throwaway_home() as home, serving(scroll) as url:
        Checkout(home / "shop").commit({"README.md": "# Shop\n"})
        with closing(sqlite3.connect(home / "storage.sqlite")) as db, db:
            db.execute("CREATE TABLE points (id TEXT PRIMARY KEY, point BLOB)")
            rows = ((point["id"], pickled_point(point["payload"], vector)) for point in points)
            db.executemany("INSERT INTO points VALUES (?, ?)", rows)
        compare("a Qdrant file", BARE_FILE, home / "storage.sqlite", count, home)
        undecoded = timed_inside(UNDECODED_FILE, home / "storage.sqlite", count, home)
        print(f"  Selecting the rows without decoding them: {undecoded.cpu:.3f} s of CPU", flush=True)
        compare("a Qdrant server", BARE_SERVER, f"{url}/collections/mem0", count, home)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
