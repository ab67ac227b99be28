"""The history of a table that Spark appends to every minute, as metadata and as commits."""

import json
import random
import time
import uuid
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from process import expect

Json = dict[str, Any]
# Has a catalog make the commit in this body of a REST request, and gives the seconds that it took.
Commit = Callable[[str], float]

METADATA_LOG = 100
MINUTE_MS = 60_000
COLUMNS = [("id", "long"), ("email", "string"), ("total", "decimal(10, 2)")]


def _now_ms() -> int:
    return time.time_ns() // 1_000_000


class History:
    """It stays within a twentieth of `size` snapshots. Two of one size draw the same ids."""

    def __init__(self, size: int, folder: Path) -> None:
        """Writes `first_file`, from which age() goes on."""
        self.size = size
        self._random = random.Random(size)
        self._uuid = self._new_uuid()
        self._location = folder / self._uuid
        self._sequence = 0
        self._ids: deque[int] = deque()
        self.first_file = self._location / "metadata" / f"00000-{self._new_uuid()}.metadata.json"
        self.first_file.parent.mkdir(parents=True)
        self.first_file.write_text(json.dumps(self._metadata(max(size - METADATA_LOG, 1))))

    @property
    def current(self) -> int:
        return self._ids[-1]

    def age(self, commit: Commit, appends: int = METADATA_LOG) -> None:
        for _ in range(appends):
            self.append(commit)

    def append(self, commit: Commit) -> float:
        """The seconds of the append alone, although an expiry may have to come before it."""
        if len(self._ids) >= self.size + self.size // 20:
            expired = [self._ids.popleft() for _ in range(1 + self.size // 20)]
            commit(
                self._body(self.current, {"action": "remove-snapshots", "snapshot-ids": expired})
            )
        parent = self.current
        add = {"action": "add-snapshot", "snapshot": self._next_snapshot(_now_ms())}
        move = {"action": "set-snapshot-ref", "ref-name": "main", **self._main()}
        return commit(self._body(parent, add, move))

    def verify(self, metadata: Json) -> None:
        for part in ("snapshots", "snapshot-log"):
            ids = [item["snapshot-id"] for item in metadata[part]]
            expect(f"that the {part} are as committed", sorted(ids) == sorted(self._ids), True)
        expect("the current snapshot", metadata["current-snapshot-id"], self.current)
        expect("the entries of the metadata log", len(metadata["metadata-log"]), METADATA_LOG)

    def _new_uuid(self) -> str:
        return str(uuid.UUID(int=self._random.getrandbits(128), version=4))

    def _main(self) -> Json:
        return {"snapshot-id": self.current, "type": "branch"}

    def _body(self, main: int, *updates: Json) -> str:
        requirements = [
            {"type": "assert-table-uuid", "uuid": self._uuid},
            {"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": main},
        ]
        return json.dumps({"requirements": requirements, "updates": updates})

    def _next_snapshot(self, time_ms: int) -> Json:
        parent = {"parent-snapshot-id": self.current} if self._ids else {}
        self._ids.append(self._random.getrandbits(63))
        self._sequence += 1
        records = self._random.randrange(1_000, 100_000)
        figures = {
            "added-data-files": 4,
            "added-records": records,
            "added-files-size": records * 37,
            "changed-partition-count": 1,
            "total-records": self._sequence * 50_000,
            "total-files-size": self._sequence * 1_850_000,
            "total-data-files": self._sequence * 4,
            "total-delete-files": 0,
            "total-position-deletes": 0,
            "total-equality-deletes": 0,
        }
        manifests = f"snap-{self.current}-1-{self._new_uuid()}.avro"
        return {
            "sequence-number": self._sequence,
            "snapshot-id": self.current,
            **parent,
            "timestamp-ms": time_ms,
            "summary": {
                "operation": "append",
                "spark.app.id": "local-1735689600000",
                **{name: str(figure) for name, figure in figures.items()},
                "engine-name": "spark",
                "engine-version": "3.5.6",
                "iceberg-version": "Apache Iceberg 1.12.0",
            },
            "manifest-list": f"{self._location}/metadata/{manifests}",
            "schema-id": 0,
        }

    def _metadata(self, count: int) -> Json:
        now = _now_ms()
        snapshots = [self._next_snapshot(now - age * MINUTE_MS) for age in range(count, 0, -1)]
        fields = [
            {"id": number, "name": name, "required": number == 1, "type": kind}
            for number, (name, kind) in enumerate(COLUMNS, 1)
        ]
        return {
            "format-version": 2,
            "table-uuid": self._uuid,
            "location": str(self._location),
            "last-sequence-number": self._sequence,
            "last-updated-ms": now,
            "last-column-id": len(fields),
            "current-schema-id": 0,
            "schemas": [{"type": "struct", "schema-id": 0, "fields": fields}],
            "default-spec-id": 0,
            "partition-specs": [{"spec-id": 0, "fields": []}],
            "last-partition-id": 999,
            "default-sort-order-id": 0,
            "sort-orders": [{"order-id": 0, "fields": []}],
            "properties": {},
            "current-snapshot-id": self.current,
            "refs": {"main": self._main()},
            "snapshots": snapshots,
            "snapshot-log": [
                {name: snapshot[name] for name in ("timestamp-ms", "snapshot-id")}
                for snapshot in snapshots
            ],
            "metadata-log": [],
        }
