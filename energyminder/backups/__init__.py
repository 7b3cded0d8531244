"""A whole study in one zip, which either database can read back.

`manifest.json` names the migrations that were applied and each table's columns and number of rows.
`tables/NAME.jsonl` has a JSON array for each row. `secret_key` keys the pseudonyms and links.
"""
