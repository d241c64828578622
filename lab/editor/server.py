"""The Language Server Protocol, over standard input and output."""

import asyncio
import os
import re
import sys
from collections.abc import Iterable
from importlib.metadata import version
from itertools import takewhile
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from hayek.core.errors import Fault
from hayek.lab.editor.completing import complete
from hayek.lab.editor.describing import hover, relative_at
from hayek.lab.editor.document import Document
from hayek.lab.editor.glossary import Role
from hayek.lab.editor.highlighting import spans

PAUSE = 0.15  # seconds without a keystroke before a file is checked
LEGEND = lsp.SemanticTokensLegend([role.value for role in Role], [])
ICONS = {
    Role.ACTION: lsp.CompletionItemKind.Function,
    Role.SENSE: lsp.CompletionItemKind.Property,
    Role.KEYWORD: lsp.CompletionItemKind.Keyword,
    Role.OPERATOR: lsp.CompletionItemKind.Operator,
    Role.VARIABLE: lsp.CompletionItemKind.Variable,
    Role.PLUGIN: lsp.CompletionItemKind.Module,
    Role.SETTING: lsp.CompletionItemKind.Field,
}
_NUMBERS = {role: number for number, role in enumerate(Role)}
_WORD = re.compile(r"\w[^\s()\[\]{},;]*|[()\[\]{},;]|[^\s()\[\]{},;]+|")


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: to apply a part, pygls would also end lines at form feeds, and editors do not.
        super().__init__("hayek", version("hayek"), lsp.TextDocumentSyncKind.Full)
        self.documents: dict[str, Document] = {}
        self.timers: dict[str, asyncio.TimerHandle] = {}

    def document(self, uri: str) -> Document:
        text, earlier = self.workspace.get_text_document(uri).source, self.documents.get(uri)
        if earlier is None or earlier.raw != text:
            path = to_fs_path(uri)
            self.documents[uri] = Document(text, Path(path).parent if path else None, earlier)
        return self.documents[uri]

    def cursor(self, uri: str, position: lsp.Position) -> tuple[Document, int, int]:
        document = self.document(uri)
        line = min(position.line, len(document.lines) - 1)
        text = document.lines[line]
        within = lsp.Position(0, min(position.character, self.units(text)))
        return (
            document,
            line,
            self.workspace.position_codec.position_from_client_units([text], within).character,
        )

    def units(self, text: str) -> int:
        """Its length as the editor counts."""
        return len(text) if text.isascii() else self.workspace.position_codec.client_num_units(text)

    def range(
        self, document: Document, line: int, start: int, stop: int, last: int | None = None
    ) -> lsp.Range:
        """From `start` on `line` to `stop` on the same, or on `last`."""
        ends = (line, start), (line if last is None else last, stop)
        return lsp.Range(*(lsp.Position(at, self.units(document.lines[at][:column])) for at, column in ends))

    def diagnose(self, uri: str) -> None:
        document = self.document(uri)
        found = [self._diagnostic(document, fault) for fault in document.faults()]
        edition = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, found, edition))

    def _diagnostic(self, document: Document, fault: Fault) -> lsp.Diagnostic:
        line, start = min(fault.line, len(document.lines)) - 1, fault.column - 1
        word = _WORD.match(document.lines[line], start)
        severity = lsp.DiagnosticSeverity.Warning if fault.warning else lsp.DiagnosticSeverity.Error
        place = self.range(document, line, start, word.end() if word else start)
        return lsp.Diagnostic(place, fault.cause, severity, source="hayek")

    def tokens(self, document: Document, lines: Iterable[int]) -> lsp.SemanticTokens:
        """Each is five numbers, and its place counts from the one before."""
        data, above = list[int](), 0
        for line in lines:
            text, left = document.lines[line], 0
            for start, stop, role in spans(document, line):
                if not text.isascii():
                    start, stop = self.units(text[:start]), self.units(text[:stop])
                data += line - above, start - left, stop - start, _NUMBERS[role], 0
                above, left = line, start
        return lsp.SemanticTokens(data)


server = Server()


def serve() -> None:
    """A plugin that prints must not garble the protocol, so all other output goes to stderr."""
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as wire:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        server.start_io(stdout=wire)


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def opened(params: lsp.DidOpenTextDocumentParams) -> None:
    server.diagnose(params.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    _stop_timer(uri)
    server.timers[uri] = asyncio.get_running_loop().call_later(PAUSE, server.diagnose, uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: lsp.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    _stop_timer(uri)
    server.documents.pop(uri, None)
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))


def _stop_timer(uri: str) -> None:
    if timer := server.timers.pop(uri, None):
        timer.cancel()


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=list("('=?")))
def completions(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    document, line, column = server.cursor(params.text_document.uri, params.position)
    start, offers = complete(document, line, column)
    return [
        lsp.CompletionItem(
            offer.text,
            kind=ICONS.get(offer.role, lsp.CompletionItemKind.Value),
            detail=offer.detail or None,
            documentation=_markdown(offer.doc) if offer.doc else None,
            text_edit=lsp.TextEdit(server.range(document, line, start, column), offer.text),
        )
        for offer in offers
    ]


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hovering(params: lsp.HoverParams) -> lsp.Hover | None:
    document, line, column = server.cursor(params.text_document.uri, params.position)
    if not (found := hover(document, line, column)):
        return None
    span, text = found
    return lsp.Hover(_markdown(text), server.range(document, line, span.start, span.stop))


def _markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    document, line, column = server.cursor(params.text_document.uri, params.position)
    number = relative_at(document, line, column)
    if number is None or number not in document.agents:
        return None
    return lsp.Location(
        params.text_document.uri, server.range(document, document.agents[number][0].number - 1, 0, 0)
    )


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    document, symbols = server.document(params.text_document.uri), []
    for entry, agent in document.agents.values():
        line, last = entry.number - 1, entry.number - 1 + len(entry.body)
        whole = server.range(document, line, 0, len(document.lines[last]), last)
        heading = server.range(document, line, 0, len(entry.line))
        detail = (entry.beside or "".join(entry.above[-1:])).lstrip("# ") or agent.language
        symbols.append(lsp.DocumentSymbol(f"agent {agent.id}", lsp.SymbolKind.Object, whole, heading, detail))
    return symbols


@server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def formatting(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    """The lines that stay as they are at either end are left alone, and so is a cursor in them."""
    document = server.document(params.text_document.uri)
    if (text := document.formatted()) is None:
        return None
    old, new = document.lines, text.split("\n")
    if old == new:
        return []
    first = _shared(old[:-1], new[:-1])
    kept = _shared(old[:first:-1], new[:first:-1])
    last = len(old) - 1 - kept
    stretch = server.range(document, first, 0, len(old[last]), last)
    return [lsp.TextEdit(stretch, "\n".join(new[first : len(new) - kept]))]


def _shared(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other, strict=False)))


@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
def all_tokens(params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    document = server.document(params.text_document.uri)
    return server.tokens(document, range(len(document.lines)))


@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, LEGEND)
def visible_tokens(params: lsp.SemanticTokensRangeParams) -> lsp.SemanticTokens:
    document = server.document(params.text_document.uri)
    return server.tokens(
        document, range(len(document.lines))[params.range.start.line : params.range.end.line + 1]
    )
