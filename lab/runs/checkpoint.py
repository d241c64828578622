"""state.json: all that resuming needs, in one file so that one rename commits it."""

import hashlib
import json
from pathlib import Path

import attrs
from cattrs import structure, unstructure

from hayek.core.errors import HayekError
from hayek.core.files import write_text
from hayek.lab.migrations import STATE_FORMAT, readable, upgrade_state
from hayek.lab.training.attempt import History
from hayek.lab.training.budget import Budget, Spent


@attrs.frozen
class Edit:
    """The last time that training was given a population."""

    #: By attempt, how many it had trained on.
    instances: list[int]
    #: The ids of those that a person had added or changed.
    agents: list[int]


@attrs.define
class Checkpoint:
    settings: str
    #: The population that a restart returns to.
    start: str
    budget: Budget
    spent: Spent
    attempts: list[History]
    edit: Edit | None = None

    @property
    def leader(self) -> History:
        """The first of the attempts with the best score."""
        leader = self.attempts[0]
        for history in self.attempts:
            if history.score and history.score.beats(leader.score):
                leader = history
        return leader


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def write_checkpoint(path: Path, checkpoint: Checkpoint, replacing: dict[str, str]) -> None:
    """`replacing` holds the digests of the files that are about to be rewritten from it."""
    body = json.dumps(unstructure(checkpoint))
    head = json.dumps({"format": STATE_FORMAT, "replacing": replacing, "sha256": digest(body)})
    write_text(path, f'{head[:-1]}, "run":\n{body}}}\n')


def read_checkpoint(path: Path) -> tuple[Checkpoint, dict[str, str]]:
    """The checksum keeps a damaged file's numbers away from the kernels."""
    try:
        document = json.loads(path.read_text(encoding="utf-8-sig"))
        version = readable(document["format"], STATE_FORMAT)
        if digest(json.dumps(document["run"])) == document["sha256"]:
            upgrade_state(document["run"], version)
            return structure(document["run"], Checkpoint), dict(document["replacing"])
    except HayekError as error:
        raise HayekError(f"{path}: {error}") from None
    except ValueError, KeyError, TypeError:
        pass
    raise HayekError(
        f"{path} is damaged or was edited; `hayek train --from {path.parent}` starts anew from the run"
    )
