"""The rules by which a population paid in training, and what each win earns under them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from hayek.core.files import read_text
from hayek.core.market.frozen import Sale
from hayek.lab.populations.snapshot import PAYMENT_RULES, Snapshot
from hayek.lab.runs.ancestry import run_of
from hayek.lab.runs.folder import SETTINGS
from hayek.lab.runs.settings_file import read_settings
from hayek.lab.settings import Settings
from hayek.lab.study.markets import market_of


class Win(NamedTuple):
    sale: Sale
    #: The winner of the next auction, and what this one's got for the sale.
    buyer: int | None
    resale: float

    @property
    def profit(self) -> float:
        return self.resale + self.sale.payment.reward - self.sale.payment.paid


def resold(sales: Iterable[Sale]) -> Iterator[Win]:
    """Joins each sale to the next. One whose next auction is not among `sales` is left out."""
    for sale, following in pairwise([*sales, None]):
        if sale and sale.last:
            yield Win(sale, None, 0.0)
        elif sale and following and following.place == sale.place + 1:
            yield Win(sale, following.winner, following.payment.received)


def paying(snapshot: Snapshot) -> tuple[Snapshot, str]:
    """A copy whose sales carry their payments, and a sentence that says by which rules."""
    snapshot, learner = snapshot.holding(snapshot.population), snapshot.settings.learner
    market = market_of(snapshot)
    if not snapshot.settings.recorded(section := ("learner", learner.name)).keys() >= PAYMENT_RULES:
        return snapshot, f"The {learner.name} learner is no economy, so nothing is paid."
    trained = _run_settings(snapshot) if snapshot.unstated else None
    rules = (trained or snapshot.settings).sections[section]
    market.show_payments(rules.price, rules.reward)
    terms = f"price={rules.price} and reward={rules.reward}"
    if trained:
        return snapshot, f"Payments follow the run's rules, {terms}."
    if not snapshot.unstated:
        return snapshot, f"Payments follow the rules that the file records, {terms}."
    return snapshot, (
        f"Payments are those that training from this file would make, with {terms}. "
        "The file does not record the rules that it was trained under."
    )


def _run_settings(snapshot: Snapshot) -> Settings | None:
    if not (folder := run_of(snapshot)):
        return None
    settings = read_settings(read_text(folder / SETTINGS), str(folder / SETTINGS), folder)
    return settings if settings.learner is snapshot.settings.learner else None
