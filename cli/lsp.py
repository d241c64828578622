from importlib.util import find_spec

import click

lazy from hayek.lab.editor.server import serve


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def command() -> None:
    """Serve an editor: checks, completion, hover and more.

    It speaks the Language Server Protocol on standard input and output, so the editor starts it.
    """
    if not find_spec("pygls"):
        raise click.ClickException("hayek lsp needs pygls: pip install 'hayek[lsp]'")
    serve()
