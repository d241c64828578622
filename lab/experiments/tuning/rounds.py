"""Runs searches side by side, a round at a time, so that the number of workers changes no result.

A search is not saved until it ends. Its runs are, and given those it makes the same proposals again.
"""

import math
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from statistics import fmean

from hayek.core.errors import HayekError
from hayek.lab.experiments.design import Cell
from hayek.lab.experiments.job import Job, Outcome, Runner
from hayek.lab.experiments.store import Store
from hayek.lab.experiments.tuning.search import Record, Search, Trial
lazy from hayek.lab.experiments.tuning.sampler import Sampler

AT_ONCE = 4  # trials

#: Yields a round's jobs, and is sent their outcomes by key.
type Rounds[T] = Generator[list[Job], dict[str, Outcome], T]


class Unfinished(Exception):
    """A search has no result. It says why."""


def tune_cells(
    cells: Iterable[Cell], store: Store, run: Runner, watch: Callable[[int, int], None]
) -> dict[str, str]:
    """Files a record for each. Returns, by a search's key, why it has none."""
    searches = {cell.search.key: (cell, cell.search) for cell in reversed(list(cells)) if cell.search}
    going = {key: _search(cell, search) for key, (cell, search) in reversed(searches.items())}
    asked, failures = {key: next(rounds) for key, rounds in going.items()}, {}
    done, total = 0, sum(search.allowance.runs for _, search in searches.values())
    while asked:
        outcomes = {}
        for key, outcome in _outcomes([job for own in asked.values() for job in own], store, run):
            outcomes[key], done = outcome, done + 1
            if done < total:
                watch(done, total)
        for key in list(asked):
            try:
                asked[key] = going[key].send(outcomes)
                continue
            except StopIteration as end:
                store.write_search(key, end.value)
            except Unfinished as cause:
                failures[key] = str(cause)
            del asked[key]
    watch(total, total)
    return failures


def _outcomes(jobs: list[Job], store: Store, run: Runner) -> Iterator[tuple[str, Outcome]]:
    missing = []
    for key, job in {job.key: job for job in jobs}.items():
        if outcome := store.trial(key):
            yield key, outcome
        else:
            missing.append(job)
    with closing(run(missing, lambda _: True)) as findings:
        for job, (outcome, _) in findings:
            if not outcome.error:
                store.write_trial(job.key, outcome)
            yield job.key, outcome


def _search(cell: Cell, search: Search) -> Rounds[Record]:
    allowance = search.allowance
    trials = [Trial(name, values) for name, values in search.starts.items()]
    yield from _play(search, trials, allowance.seeds)
    best_start, sampler = _best(trials), Sampler(search.ranges, allowance.seeds[0])
    for trial in trials:
        if not trial.error:
            sampler.learn(trial.values, trial.merit)

    while left := allowance.trials - len(trials):
        proposals = (sampler.ask() for _ in range(min(AT_ONCE, left)))
        footing = _best(trials).values
        batch = {number: Trial("", footing | changes) for number, changes in proposals}
        yield from _play(search, list(batch.values()), allowance.seeds)
        for number, trial in batch.items():
            sampler.tell(number, trial.merit)
        trials += batch.values()

    # The best starting point is always a finalist, so that one lucky run cannot displace it.
    first = best_start if allowance.finalists > 1 else None
    ranked = sorted(trials, key=lambda trial: (trial is not first, -trial.merit))
    distinct = [
        trial for at, trial in enumerate(ranked) if all(trial.values != t.values for t in ranked[:at])
    ]
    finalists = [trial for trial in distinct[: allowance.finalists or 1] if not trial.error]
    yield from _play(search, finalists, allowance.final_seeds)
    chosen = trials.index(_best(finalists))
    return Record(search.job.conditions, search.terms, cell.world, cell.arm, trials, chosen)


def _play(search: Search, trials: Sequence[Trial], seeds: Sequence[int]) -> Rounds[None]:
    entries = []
    for trial in trials:
        try:
            entries += [(trial, *own) for own in zip(seeds, search.jobs(trial.values, seeds), strict=True)]
        except HayekError as error:  # values that a plugin allows only apart
            trial.error = str(error)
    outcomes = yield [job for _, _, job in entries]
    for trial, seed, job in entries:
        outcome = outcomes[job.key]
        if outcome.lost:  # the arm would have had less than the others
            raise Unfinished(outcome.error)
        score = outcome.score(search.metric)
        if score is None or not math.isfinite(score):
            trial.error = outcome.error or f"its {search.metric} is not a finite number"
        else:
            trial.scores[seed], trial.paces[seed] = score, fmean(outcome.curve)


def _best(trials: Sequence[Trial]) -> Trial:
    best = max(trials, key=lambda trial: trial.merit)
    if best.error:
        raise Unfinished(best.error)
    return best
