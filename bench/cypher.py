"""Hold graph_query against Kuzu, and time it. Needs `pip install kuzu`, except for `speed`.

cypher.py compare ROOT   load ROOT's graph into Kuzu, and compare the rows of the queries in agreed.txt
cypher.py record         do so on the tests' own project, and write the rows into agreed.txt if all agree
cypher.py speed ROOT     time anchored queries, and see runaway ones end while other calls are served
"""

from __future__ import annotations

import argparse
import csv
import importlib
import json
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from mcp_client import McpClient
from product import product, structured

Rows = list[list[Any]]

TESTS = Path(__file__).resolve().parent.parent / "crates/cypher/tests"
AGREED = TESTS / "cases/agreed.txt"

# A node is in one table of Kuzu's: that of the first of these labels that it has.
TABLES = ["File", "Class", "Interface", "Function", "Method", "Symbol"]
COLUMNS = {
    **dict.fromkeys(["name", "file", "kind", "qualifiedName", "owner", "signature", "doc"], "STRING"),
    **dict.fromkeys(["line", "lines"], "INT64"),
    "isPublic": "BOOL",
}
EDGES = ["CALLS", "MAY_CALL", "REFERENCES", "IMPORTS", "DEFINES", "INHERITS", "OVERRIDES"]

# The names that the queries take from the tests' project, and how to find a stand-in in another.
ANCHORS = {
    "'checkout'": "MATCH ()-[:CALLS]->(n:Function)-[:CALLS]->() RETURN n.name AS name",
    "'Cart'": "MATCH ()-[:INHERITS]->(n:Class) RETURN n.name AS name",
    "'shop/cart.py'": "MATCH (n:File)-[:DEFINES]->() RETURN n.file AS name",
}
TIMED = {
    "no graph, for the cost of a call": "RETURN {name}",
    "callees of callees": "MATCH (f {{name: {name}}})-[:CALLS]->(g)-[:CALLS]->(h) RETURN g.name, h.name",
    "callers of callers": "MATCH (h)-[:CALLS]->(g)-[:CALLS]->(f:Function {{name: {name}}}) RETURN g.name, h.name",
}
RUNAWAY = [
    "MATCH (a), (b) RETURN a.name, b.name",
    "MATCH (a), (b), (c) RETURN count(*)",
    "MATCH (a)-[*]-(b) RETURN count(*)",
]


@dataclass
class Case:
    comments: list[str]
    query: str

    def note(self, mark: str) -> str | None:
        return next((line.removeprefix(mark) for line in self.comments if line.startswith(mark)), None)


def read_cases() -> tuple[str, list[Case]]:
    header, *blocks = AGREED.read_text().strip().split("\n\n")
    cases = []
    for lines in (block.splitlines() for block in blocks):
        comments = [line for line in lines if line.startswith("#")]
        cases.append(Case(comments, lines[len(comments)]))
    return header, cases


def ask(client: McpClient, query: str) -> Rows:
    answer = structured(client, "graph_query", {"query": query, "token_budget": 1_000_000_000})
    rows: Rows = answer["rows"]
    return rows


class Kuzu:
    def __init__(self, client: McpClient, folder: Path) -> None:
        kuzu = importlib.import_module("kuzu")
        self.folder = folder
        self.connection = kuzu.Connection(kuzu.Database(folder / "graph", buffer_pool_size=2 << 30), num_threads=1)
        tables = self.load_nodes(client)
        for name in EDGES:
            self.load_edges(client, name, tables)

    def ask(self, query: str) -> Rows:
        return list(self.connection.execute(query))

    def copy(self, table: str, rows: Iterable[list[Any]], options: str = "") -> None:
        path = self.folder / "rows.csv"
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        self.ask(f"COPY {table} FROM '{path}' (header=false, parallel=false, auto_detect=false{options})")

    def load_nodes(self, client: McpClient) -> dict[int, str]:
        properties = ", ".join(f"n.{name}" for name in COLUMNS)
        nodes = ask(client, f"MATCH (n:File|Symbol) RETURN labels(n), id(n), {properties}")
        tables = {node[1]: next(table for table in TABLES if table in node[0]) for node in nodes}
        columns = ", ".join(f"{name} {kind}" for name, kind in COLUMNS.items())
        for table in TABLES:
            self.ask(f"CREATE NODE TABLE {table}(key INT64 PRIMARY KEY, {columns})")
            self.copy(table, (node[1:] for node in nodes if tables[node[1]] == table))
        print(f"{len(nodes)} nodes")
        return tables

    def load_edges(self, client: McpClient, name: str, tables: dict[int, str]) -> None:
        between: dict[tuple[str, str], Rows] = defaultdict(list)
        for edge in ask(client, f"MATCH (a)-[e:{name}]->(b) RETURN id(a), id(b), e.line, e.count"):
            between[tables[edge[0]], tables[edge[1]]].append(edge)
        ends = ", ".join(f"FROM {start} TO {end}" for start, end in between or [("File", "File")])
        self.ask(f"CREATE REL TABLE `{name}`({ends}, line INT64, count INT64)")
        for (start, end), edges in between.items():
            self.copy(f"`{name}`", edges, f", from='{start}', to='{end}'")
        print(f"{sum(map(len, between.values()))} {name}")


def comparable(rows: Rows, query: str) -> list[str]:
    def plain(value: Any) -> Any:
        return int(value) if isinstance(value, Decimal) else round(value, 9) if isinstance(value, float) else value

    lines = [json.dumps([plain(value) for value in row]) for row in rows]
    return lines if "ORDER BY" in query.rpartition("RETURN")[2] else sorted(lines)


def agrees(kuzu: Kuzu, query: str, rows: Rows) -> bool:
    try:
        return comparable(kuzu.ask(query), query) == comparable(rows, query)
    except RuntimeError as error:
        print(f"  Kuzu refuses {query}\n    {str(error).splitlines()[0][:200]}")
        return False


def compare(client: McpClient, cases: list[Case], anchors: dict[str, str]) -> list[Rows]:
    def anchored(query: str) -> str:
        for ours, theirs in anchors.items():
            query = query.replace(ours, theirs)
        return query

    answers, same, explained = [], 0, 0
    with tempfile.TemporaryDirectory() as folder:
        kuzu = Kuzu(client, Path(folder))
        for case in cases:
            query, variant = anchored(case.query), case.note("# kuzu: ")
            answers.append(ask(client, query))
            if agrees(kuzu, query, answers[-1]):
                same += 1
            elif variant and agrees(kuzu, anchored(variant), answers[-1]):
                explained += 1
                print(f"explained: {case.note('# why: ')}")
            else:
                print(f"DIFFERENT: {query}")
    print(f"{len(cases)} queries, {sum(map(len, answers))} rows: {same} the same, {explained} explained")
    if same + explained < len(cases):
        raise SystemExit(1)
    return answers


def stand_ins(client: McpClient) -> dict[str, str]:
    busiest = ", count(*) AS edges ORDER BY edges DESC, name LIMIT 1"
    return {ours: json.dumps(ask(client, query + busiest)[0][0]) for ours, query in ANCHORS.items()}


def record(client: McpClient) -> None:
    header, cases = read_cases()
    blocks = [header]
    for case, rows in zip(cases, compare(client, cases, {}), strict=True):
        blocks.append("\n".join([*case.comments, case.query, *map(json.dumps, rows)]))
    AGREED.write_text("\n\n".join(blocks) + "\n")


def summary(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=100)
    return f"p50 {cuts[49] * 1000:.2f} ms, p95 {cuts[94] * 1000:.2f} ms"


def speed(client: McpClient) -> None:
    names = ask(client, "MATCH ()-[:CALLS]->(f:Function)-[:CALLS]->() RETURN DISTINCT f.name ORDER BY f.name")
    sample = [json.dumps(name) for (name,) in random.Random(1).sample(names, min(300, len(names)))]
    for title, query in TIMED.items():
        results = [client.call_tool("graph_query", {"query": query.format(name=name)}) for name in sample]
        assert not any(result.is_error for result in results)
        print(f"{title}: {summary([result.seconds for result in results])}")
    schema = client.call_tool("graph_query", {})
    print(f"the schema: {schema.text if schema.is_error else 'answered'} in {schema.seconds:.2f} s")
    for query in RUNAWAY:
        started, others = time.perf_counter(), []
        runaway = client.start("tools/call", {"name": "graph_query", "arguments": {"query": query}})
        while runaway not in client.finished:
            others.append(client.call_tool("code_search", {"query": json.loads(sample[0]), "mode": "symbol"}).seconds)
            time.sleep(0.01)
        ending = client.finished[runaway]["result"]["content"][0]["text"].partition(". ")[0]
        print(f"{query}\n  after {time.perf_counter() - started:.1f} s, {ending}")
        print(f"  {len(others)} other calls meanwhile: {summary(others)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["compare", "record", "speed"])
    parser.add_argument("root", type=Path, nargs="?", default=TESTS / "shop")
    arguments = parser.parse_args()
    with product(arguments.root) as rutter:
        rutter.run("index")
        with rutter.serve("--structured") as client:
            if arguments.task == "compare":
                compare(client, read_cases()[1], stand_ins(client))
            elif arguments.task == "record":
                record(client)
            else:
                speed(client)
        print(f"the server's peak memory: {client.usage.peak_rss_bytes >> 20} MiB")


if __name__ == "__main__":
    main()
