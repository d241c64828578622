"""An editor, as far as `hayek lsp` can tell: pygls's client, talking to a real process."""

import asyncio
import os
from contextlib import contextmanager

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient
from shell import HAYEK

PATIENCE = 60  # seconds
CURSOR = "\N{BROKEN BAR}"


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Editor:
    def __init__(self, runner):
        self.client, self.runner, self.published = LanguageClient("test", "1"), runner, asyncio.Queue()
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda own: self.published.put_nowait(own))
        self.uri, self.version, self.text, self.cursor = None, 0, "", None

    def wait(self, start):
        async def waiting():
            return await asyncio.wait_for(start(), PATIENCE)

        return self.runner.run(waiting())

    def tell(self, method, params):
        async def telling():
            getattr(self.client, method)(params)

        self.wait(telling)

    def ask(self, method, params):
        return self.wait(lambda: getattr(self.client, f"{method}_async")(params))

    def _take(self, text):
        above = text.partition(CURSOR)[0].split("\n")
        self.cursor = lsp.Position(len(above) - 1, units(above[-1]))
        self.text, self.version = text.replace(CURSOR, ""), self.version + 1

    def open(self, text):
        """Opens a new file, with the cursor at CURSOR."""
        self._take(text)
        self.uri = f"untitled:{self.version}.hayek"
        self.file = lsp.TextDocumentIdentifier(self.uri)
        item = lsp.TextDocumentItem(self.uri, "hayek", self.version, self.text)
        self.tell("text_document_did_open", lsp.DidOpenTextDocumentParams(item))
        return self

    def change(self, text):
        self._take(text)
        file = lsp.VersionedTextDocumentIdentifier(self.version, self.uri)
        change = lsp.TextDocumentContentChangeWholeDocument(self.text)
        self.tell("text_document_did_change", lsp.DidChangeTextDocumentParams(file, [change]))
        return self

    def covered(self, place):
        line = self.text.splitlines()[place.start.line].encode("utf-16-le")
        return line[2 * place.start.character : 2 * place.end.character].decode("utf-16-le")

    def diagnostics(self):
        """For the latest text: the line from 1, what is underlined, the severity and the message."""
        while (found := self.wait(self.published.get)).version != self.version:
            pass
        return [
            (
                own.range.start.line + 1,
                self.covered(own.range),
                lsp.DiagnosticSeverity(own.severity).name,
                own.message,
            )
            for own in found.diagnostics
        ]

    def completions(self):
        items = self.ask("text_document_completion", lsp.CompletionParams(self.file, self.cursor))
        return {item.label: item for item in items}

    def hover(self):
        found = self.ask("text_document_hover", lsp.HoverParams(self.file, self.cursor))
        return found and found.contents.value

    def colours(self):
        """Each coloured word, and its kind."""
        data = self.ask("text_document_semantic_tokens_full", lsp.SemanticTokensParams(self.file)).data
        names, line, column, found = self.capabilities.semantic_tokens_provider.legend.token_types, 0, 0, {}
        for down, along, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
            line, column = line + down, along + column * (not down)
            place = lsp.Range(lsp.Position(line, column), lsp.Position(line, column + length))
            found[self.covered(place)] = names[kind]
        return found

    def formatted(self):
        params = lsp.DocumentFormattingParams(self.file, lsp.FormattingOptions(2, True))
        if (edits := self.ask("text_document_formatting", params)) is None:
            return None
        lines, text = self.text.split("\n"), self.text
        for edit in edits:
            ends = edit.range.start, edit.range.end
            start, stop = (sum(len(line) + 1 for line in lines[: end.line]) + end.character for end in ends)
            text = text[:start] + edit.new_text + text[stop:]
        return text


@contextmanager
def started(**variables):
    with asyncio.Runner() as runner:
        editor = Editor(runner)
        environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
        editor.wait(lambda: editor.client.start_io(*HAYEK, "lsp", env=environment))
        editor.capabilities = editor.ask(
            "initialize", lsp.InitializeParams(lsp.ClientCapabilities())
        ).capabilities
        editor.tell("initialized", lsp.InitializedParams())
        try:
            yield editor
        finally:
            editor.ask("shutdown", None)
            editor.tell("exit", None)
            editor.wait(editor.client.stop)
