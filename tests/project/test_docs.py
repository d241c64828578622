import re
import shlex

import attrs
import pytest
from samples import BUILT_IN, EXAMPLES, ROOT
from shell import cli, run

import hayek
from hayek.lab.populations.reading import read_population
from hayek.lab.settings import Settings
from hayek.plugins.registry import installed

PAGES = [ROOT / "README.md", EXAMPLES / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(?!\n)(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def test_every_setting_is_listed_with_its_default_and_its_description():
    page = (ROOT / "docs/settings.md").read_text()
    choices = [{"languages": [name]} for name in [*BUILT_IN, "relational"]]
    choices += [
        {kind: name}
        for kind in ("world", "learner")
        for name in installed().names(kind)
        if name != "corridor"
    ]
    for choice in choices:
        for options in Settings.of(**choice).sections.values():
            for field in attrs.fields(type(options)):
                assert f"| `{field.name}` | {written(field.default)} | {field.metadata['doc']} |" in page
                if (value := getattr(options, field.name)) != field.default:
                    assert re.search(rf"[`.]{re.escape(f'{field.name}={written(value)}')}`", page)


def written(value):
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def test_every_difference_from_the_paper_is_listed():
    page, default = (ROOT / "docs/economy.md").read_text().partition("## Where the default")[2], Settings.of()
    for section, options in default.with_preset("paper").sections.items():
        for name, value in attrs.asdict(options).items():
            assert value == getattr(default.sections[section], name) or f"`{name}`" in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, heading in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(.+?)\)", page.read_text())
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not heading or heading in anchors(path)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text().lower(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_sample_file_and_the_sample_script_work():
    assert len(read_population(blocks("docs/files.md", "")[0]).agents) == 2
    exec(blocks("docs/commands.md", "python")[0], {})
    assert hayek.load("plain.hayek").agents


def test_the_guide_runs_and_prints_what_it_says(tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    for commands, quoted in zip(*(blocks("docs/editing.md", kind) for kind in ("sh", "text")), strict=True):
        printed = ""
        for line in commands.splitlines():
            program, *words = shlex.split(line)
            printed += (cli(*words) if program == "hayek" else run("sh", "-c", line)).stdout
        for part in re.split(r"\.\.\.|\n", quoted):
            assert " ".join(part.split()) in " ".join(printed.split())


def test_the_sample_experiment_and_the_gymnasium_script_work(tmp_path):
    (tmp_path / "tax.toml").write_text(blocks("docs/experiments.md", "toml")[0])
    assert hayek.plan("tax.toml").missing == 30
    exec(blocks("docs/experiments.md", "python")[1], names := {})
    assert names["observation"] in names["environment"].observation_space


def test_the_sample_edit_works(capsys):
    exec(blocks("docs/grammars.md", "python")[0], {"__name__": "sample"})
    assert "backwards" in capsys.readouterr().out
