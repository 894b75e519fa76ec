"""Work on a stored crawl, and the parser alone."""

import csv
import json
import sqlite3
from contextlib import closing

import tools
from crawls import HEADINGS, ITEMS, python_peer
from databases import Postgres, start_mongodb
from measure import Side, extracted
from origin import Origin


def store_small_pages(bench, count):
    """A finished crawl of that many pages, and its records as JSON Lines."""
    crawl, origin = bench.folder / "stored.crawl", Origin(bench)
    bench.run(*bench.ours(f"{origin.url}/item/[1-{count}]", "-c", 64, "-f", ITEMS, "--db",
                          crawl).command)
    return crawl, bench.folder / "out.jsonl"


def exporting(bench, crawl, *arguments):
    return Side("crawltop", [bench.crawltop, "export", crawl, *arguments])


def re_extract(bench):
    """A new field from the stored manuals, beside lxml on the same pages as plain files."""
    crawl, saved = bench.folder / "stored.crawl", bench.folder / "saved"
    bench.run(*bench.ours(Origin(bench).serve_manuals(), "-c", 32, "--db", crawl).command)
    bench.run(bench.crawltop, "export", crawl, "--save", saved, "-o", "out.jsonl")
    bench.compare([exporting(bench, crawl, "-f", HEADINGS, "-o", "out.jsonl"),
                   python_peer(bench, "headings", 0, saved.rglob("*.html"))], extracted, False)


def plain_table(bench, records):
    """The same records as one flat SQLite table, and its columns."""
    path = bench.folder / "plain.db"
    with records.open(encoding="utf-8") as lines, closing(sqlite3.connect(path)) as database:
        columns = list(json.loads(lines.readline()))
        lines.seek(0)
        rows = ([json.dumps(value) if isinstance(value, dict) else value
                 for value in json.loads(line).values()] for line in lines)
        database.execute(f"CREATE TABLE records ({', '.join(columns)})")
        database.executemany(f"INSERT INTO records VALUES ({', '.join('?' * len(columns))})", rows)
        database.commit()
    return path, columns


def rows_written(folder):
    (path,) = folder.glob("out.*")
    with path.open(encoding="utf-8-sig", newline="") as text:
        read = {".csv": csv.DictReader, ".json": json.load}.get(path.suffix)
        return {"records": len({row["url"] for row in (read(text) if read
                                                       else map(json.loads, text))})}


def export_files(bench):
    """A million records to each kind of file, beside sqlite3 dumping them from one flat table."""
    crawl, records = store_small_pages(bench, bench.scaled(1_000_000))
    table, columns = plain_table(bench, records)
    members = ", ".join(f"'{name}', {'json(data)' if name == 'data' else name}" for name in columns)
    for ending, mode, selection in (("jsonl", "list", f"json_object({members})"),
                                    ("json", "json", "*"), ("csv", "csv --header", "*")):
        print(f"  as .{ending}")
        dump = ["sqlite3", *f"--{mode}".split(), table, f".once out.{ending}",
                f"SELECT {selection} FROM records"]
        ours, _ = bench.compare([exporting(bench, crawl, "-o", f"out.{ending}"),
                                 Side("sqlite3", dump, target=0.5)], rows_written)
        bench.report("peak memory", max(run.megabytes for run in ours), " MB", most=50)


def export_bodies(bench):
    """The stored manuals to a file each, beside sqlite3 unpacking its own archive of them."""
    crawl = bench.folder / "stored.crawl"
    bench.run(*bench.ours(Origin(bench).serve_manuals(), "-c", 32, "--db", crawl).command)
    saving = exporting(bench, crawl, "--save", "saved", "-o", "out.jsonl")
    bench.run(*saving.command)
    bench.run("sqlite3", "archive.db", "-Ac", "saved")

    def files_written(folder):
        sizes = [path.stat().st_size for path in (folder / "saved").rglob("*") if path.is_file()]
        return {"files": len(sizes), "bytes": sum(sizes)}

    bench.compare([saving, Side("sqlite3", ["sqlite3", bench.folder / "archive.db", "-Ax"])],
                  files_written)


def export_postgres(bench):
    """100,000 records into PostgreSQL, beside psql copying them into a table with a key."""
    server = Postgres(bench)
    crawl, _ = store_small_pages(bench, bench.scaled(100_000))
    bench.run(bench.crawltop, "export", crawl, "-o", server.url)
    table = server.query("SELECT relid::regclass FROM pg_stat_user_tables "
                         "ORDER BY pg_relation_size(relid) DESC LIMIT 1")
    server.query(f"\\copy {table} TO rows.txt")

    def rows_taken(_):
        rows = int(server.query(f"SELECT count(*) FROM {table}"))
        server.query(f"TRUNCATE {table}")
        return {"rows": rows}

    rows_taken(None)
    copy = server.psql(f"\\copy {table} FROM '{bench.folder}/rows.txt'")
    bench.compare([exporting(bench, crawl, "-o", server.url), Side("psql", copy)], rows_taken)


def export_mongodb(bench):
    """100,000 records into MongoDB, whose server comes with no loader to stand beside."""
    url, count = start_mongodb(bench), bench.scaled(100_000)
    crawl, _ = store_small_pages(bench, count)
    usage = bench.time(exporting(bench, crawl, "-o", url), lambda folder: None)
    bench.report("records a second", count / usage.wall, "", note=f"{usage.cpu:.2f} s CPU")


def parser(bench):
    """The HTML parser on the manuals, on one core, beside libxml2's."""
    bench.relay("parse_speed", *tools.manuals(bench))


WORKLOADS = [re_extract, export_files, export_bodies, export_postgres, export_mongodb, parser]
