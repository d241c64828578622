"""What `explain` returns."""

from collections.abc import Iterator

from markupsafe import Markup

from hayek.lab.notebook.markup import bullets, code, folded, heading, table, text
from hayek.lab.notebook.scores import size_row
from hayek.lab.notebook.shown import Row, View, joined, row_of
from hayek.lab.study.findings import Explanation, Profile
from hayek.lab.study.importance import Loss

SHARES = "share", "win_share", "profit_share", "advancing"
MOST_FOREBEARS = 50


def _loss_cells(loss: Loss | None, sizes: list[int]) -> Row:
    by_size = {f"loss_at_{size}": loss and loss.by_size.get(size) for size in sizes}
    return {"loss": loss and loss.mean, "loss_error": loss and loss.error, **by_size}


class ExplanationView(View[Explanation]):
    tables = "ranking", "roles", "rules", "bids", "stages", "macros", "failures", "sizes", "ancestry"

    def ranking(self) -> Iterator[Row]:
        for own in self.result.ranking:
            row = {"agent": own.id, "role": own.role, "wins": own.wins}
            yield row | _loss_cells(own.loss, self.result.sizes) | {"usual": own.usual.moves}

    def roles(self) -> Iterator[Row]:
        for role in self.result.roles:
            row = {"role": role.name, "does": role.does, "agents": len(role.members)}
            row |= {"win_share": role.win_share, "profit_share": role.profit_share}
            row |= {"when": role.conduct.when, "bid": role.conduct.bid}
            yield row | _loss_cells(role.loss, self.result.sizes)

    def rules(self) -> Iterator[Row]:
        return map(row_of, (self.result.agent or self.result).rules)

    def bids(self) -> Iterator[Row]:
        return (row_of(own) | {"agents": len(own.agents)} for own in self.result.bids)

    def stages(self) -> Iterator[Row]:
        return (row_of(stage, "macros") | {"macros": len(stage.macros)} for stage in self.result.stages)

    def macros(self) -> Iterator[Row]:
        if agent := self.result.agent:
            return ({"stage": None} | row_of(macro) for macro in agent.macros)
        return ({"stage": own.number} | row_of(macro) for own in self.result.stages for macro in own.macros)

    def failures(self) -> Iterator[Row]:
        return map(row_of, self.result.failures)

    def sizes(self) -> Iterator[Row]:
        return map(size_row, self.result.results)

    def ancestry(self) -> Iterator[Row]:
        return map(row_of, self.result.agent.ancestry if self.result.agent else ())

    def parts(self) -> Iterator[Markup]:
        yield from self._profile(self.result.agent) if self.result.agent else self._population()
        yield text(*self.result.basis)

    def _population(self) -> Iterator[Markup]:
        found = self.result
        yield bullets(found.facts)
        ranking = (
            {"agent": own.id, "role": own.role, "wins": own.wins, "lost": str(own.loss)}
            | {"its usual plan": own.usual.moves}
            for own in found.ranking
        )
        yield table(ranking, f"What is lost without each agent ({found.measure})", most=8)
        stages = (
            row | {"the commonest": macro.moves, "it": macro.change}
            for row, stage in zip(self.stages(), found.stages, strict=True)
            for macro in stage.macros[:1]
        )
        yield table(stages, "What acts at each stage", SHARES, most=30)
        rules = (
            row | {"agents": len(own.agents)} for row, own in zip(self.rules(), found.rules, strict=True)
        )
        yield table(rules, "The rules that fire", SHARES, most=8)
        roles = (
            {name: row[name] for name in ("role", "does", "agents", "win_share")} | {"lost": str(role.loss)}
            for row, role in zip(self.roles(), found.roles, strict=True)
        )
        yield table(roles, "Roles", SHARES)
        for role in found.roles:
            about = text(f"Without the steps that never happen. Its bid is {role.typical_bid}.")
            yield folded(f"A typical {role.name} agent", about, code(role.typical))
        yield table(self.failures(), "Failures", most=8)

    def _profile(self, agent: Profile) -> Iterator[Markup]:
        yield heading(f"Agent {agent.id}: {agent.role or 'idle, since it won nothing here'}")
        yield code(agent.text)
        facts = [f"It won {agent.wins:,} auctions here."] if agent.wins else []
        if agent.loss:
            facts.append(f"Without it, the score ({self.result.measure}) falls by {agent.loss}.")
        if agent.conduct:
            facts.append(f"Its bid is {agent.conduct.bid}.")
            for verb, partners in ("buys from", agent.buys_from), ("sells to", agent.sells_to):
                facts.append(f"It {verb}: {joined(f'{role} ({count})' for role, count in partners.items())}.")
        yield bullets([*facts, f"Its living children: {joined(agent.children) or 'none'}."])
        if agent.plain:
            yield folded("Without the steps that never happen", code(agent.plain))
        macros = ({"share": own.share, "moves": own.moves, "it": own.change} for own in agent.macros)
        yield table(macros, "What it does", SHARES)
        yield table((row_of(rule, "agents") for rule in agent.rules), "Its rules", SHARES)
        yield folded(f"Ancestry, back to {agent.lineage[-1]}", table(self.ancestry(), most=MOST_FOREBEARS))
