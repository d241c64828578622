"""metrics.csv: a row now and then for each attempt."""

import csv
import io

from hayek.lab.training.attempt import History


def write_metrics(attempts: list[History]) -> str:
    rows = [row for history in attempts for row in history.metrics]
    text = io.StringIO()
    columns = dict.fromkeys(["attempt", *(name for row in rows for name in row)])
    table = csv.DictWriter(text, columns, lineterminator="\n")
    table.writeheader()
    table.writerows(rows)
    return text.getvalue()
