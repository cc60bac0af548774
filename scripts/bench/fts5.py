"""Reads a collection as JSON, and prints the ten best documents for each query by SQLite FTS5."""

import json
import re
import sqlite3
import sys

collection = json.load(sys.stdin)
database = sqlite3.connect(":memory:")
database.execute("create virtual table notes using fts5(id unindexed, text, tokenize='porter')")
database.executemany("insert into notes values (:id, :text)", collection["documents"])


def best(query):
    any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
    rows = database.execute("select id from notes where notes match ? order by rank limit 10", [any_word])
    return [row[0] for row in rows]


json.dump([best(each["query"]) for each in collection["queries"]], sys.stdout)
