"""Connects the protocol's messages to the sessions."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import FeatureNotificationError, JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, default_converter

from archline import VERSION
from archline.errors import ArchlineError
from archline_server import code_actions, custom_requests, hovers, lenses, related, settings_features
from archline_server.client import Client
from archline_server.documents import Document, Text, file_of
from archline_server.routing import AnalysedFile, SessionRouter
from archline_server.session import Session
from archline_server.worker_client import Worker

if TYPE_CHECKING:
    from archline_server.plans import Plans

_Lister = Callable[[AnalysedFile], lenses.Listing | None]
_ON_DOCUMENTS = (
    types.DidOpenTextDocumentNotification,
    types.DidChangeTextDocumentNotification,
    types.DidCloseTextDocumentNotification,
)


class _Protocol(LanguageServerProtocol):
    """Leaves documents to us: pygls also ends lines at characters such as form feed, which corrupts them.

    Their handlers are called directly, as pygls's way to a handler would slow each keystroke.
    """

    def handle_message(self, message: Any) -> None:
        if not isinstance(message, _ON_DOCUMENTS):
            super().handle_message(message)
            return
        try:
            self.fm.features[message.method](message.params)
        except Exception as error:
            logging.getLogger(__name__).exception("Failed to handle %s", message.method)
            self._server.report_server_error(error, FeatureNotificationError)


def _tolerant_converter() -> Any:
    """The protocol's enumerations grow, so a value that we do not know is kept as it came."""

    def structure(value: object, enumeration: type[Enum]) -> object:
        return next((member for member in enumeration if member.value == value), value)

    converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in types.ALL_TYPES_MAP.values():
        if isinstance(kind, type) and issubclass(kind, Enum):
            converter.register_structure_hook(kind, structure)
            converter.register_unstructure_hook(kind, lambda member: getattr(member, "value", member))
    converter.register_unstructure_hook(lenses.Items, list)
    return converter


def create_server(worker: Worker) -> LanguageServer:
    logging.basicConfig(format="%(asctime)s %(name)s: %(message)s")
    logging.getLogger("pygls").setLevel(logging.ERROR)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(lambda record: not _is_refusal(record))
    server = LanguageServer(
        "archline", VERSION, protocol_cls=_Protocol, converter_factory=_tolerant_converter
    )
    client = Client(server)
    sessions = SessionRouter(client, worker)
    for register in (_lifecycle, _documents, _answers, _commands, _moves, _custom_requests, _map_requests):
        register(server, client, sessions)
    return server


def _lifecycle(server: LanguageServer, client: Client, sessions: SessionRouter) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        client.configure(params.initialization_options)
        if params.process_id and sys.platform != "win32":
            threading.Thread(target=_end_with, args=(params.process_id,), daemon=True).start()

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        folders = [folder.uri for folder in server.workspace.folders.values()]
        sessions.change(folders or list(filter(None, [server.workspace.root_uri])), [])

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        sessions.change(
            [each.uri for each in params.event.added], [each.uri for each in params.event.removed]
        )

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def options_changed(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict):
            client.configure(params.settings.get("archline"))
            for session in sessions.all:
                session.republish()


def _documents(server: LanguageServer, client: Client, sessions: SessionRouter) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        uri, text = params.text_document.uri, params.text_document.text
        if file := file_of(uri):
            client.documents[uri] = client.open_files[file] = Document(
                uri, file, Text(text, client.encoding), params.text_document.version
            )
            sessions.edit(file, text)
            sessions.adopt(file)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        if document := client.documents.get(params.text_document.uri):
            for change in params.content_changes:
                document.text = document.text.after(change)
            document.version = params.text_document.version
            client.open_files[document.file] = document
            sessions.edit(document.file, document.text.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        document = client.documents.pop(params.text_document.uri, None)
        if document and client.open_files.get(document.file) is document:
            del client.open_files[document.file]
            sessions.edit(document.file, None)


def _answers(server: LanguageServer, client: Client, sessions: SessionRouter) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        uri = params.text_document.uri
        file = sessions.locate(uri)
        titles = lenses.lenses(file) if file else {}
        return lenses.as_code_lenses(titles, uri, client.options.lenses)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        file, document = (
            sessions.locate(params.text_document.uri),
            client.documents.get(params.text_document.uri),
        )
        formats = client.capability("text_document.hover.content_format") or ()
        if file is None:
            return settings_features.hover(document, params.position, formats) if document else None
        text = (
            document.text
            if document
            else Text(file.project.text_of(file.project.root / file.path) or "", client.encoding)
        )
        return hovers.hover(file, text, params.position, types.MarkupKind.Markdown in formats)

    @server.thread()  # The names of modules wait for the project.
    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(settings_features.TRIGGERS))
    def completion(params: types.CompletionParams) -> types.CompletionList | None:
        if not (document := client.documents.get(params.text_document.uri)):
            return None
        return settings_features.completion(client, sessions.owner(document.file), document, params.position)

    @server.thread()  # Trying the cures must not hold up a keystroke.
    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def code_action(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
        document = client.documents.get(params.text_document.uri)
        session = document and sessions.owner(document.file)
        if not (session and document and _is_asked_for(types.CodeActionKind.QuickFix, params.context.only)):
            return []
        offered = code_actions.actions(client, session, document, params)
        if client.capability("text_document.code_action.code_action_literal_support"):
            return list(offered)
        return [action.command for action in offered if action.command]


def _is_asked_for(kind: str, only: Sequence[str] | None) -> bool:
    """Kinds nest: `refactor` includes `refactor.move`, and the empty kind includes all."""
    return not only or any(asked in ("", kind) or kind.startswith(asked + ".") for asked in only)


def _commands(server: LanguageServer, client: Client, sessions: SessionRouter) -> None:
    def list_command(listing: _Lister) -> Callable[[str], lenses.Listing | None]:
        def show(uri: str) -> lenses.Listing | None:
            file = sessions.locate(uri)
            found = listing(file) if file else None
            if found and not client.options.lists:
                client.tell(lenses.summary(found))
            return found

        return show

    listers: dict[str, _Lister] = {
        command: partial(lenses.listing, lens=lens) for lens, command in lenses.COMMANDS.items()
    }
    for command, listing in (listers | {related.COMMAND: related.listing}).items():
        # A list can hold most of a project, and must not hold up a keystroke.
        server.thread()(server.command(command)(list_command(listing)))

    @server.command(code_actions.ADD_TO_BASELINE)
    def add_to_baseline(uri: str, code: str, line: int) -> None:
        if file := sessions.locate(uri):
            code_actions.accept(client, file, code, line)


def _moves(server: LanguageServer, client: Client, sessions: SessionRouter) -> None:
    # Even an image or a style sheet can be imported.
    anything = types.FileOperationFilter(types.FileOperationPattern("**/*"), "file")

    @server.thread()
    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, types.FileOperationRegistrationOptions([anything]))
    def will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        from archline_server.renames import before_renaming

        if not client.options.renames:
            return None
        return before_renaming(client, sessions, [(each.old_uri, each.new_uri) for each in params.files])

    @server.thread()
    @server.command("archline.move")
    def move(old: str, new: str) -> types.WorkspaceEdit:
        from archline_server import renames

        with _failing_with_reason():
            return renames.move(client, sessions, old, new)


def _custom_requests(server: LanguageServer, client: Client, sessions: SessionRouter) -> None:
    @server.feature("archline/file")
    def file_summary(params: Any) -> object:
        if not isinstance(uri := getattr(params, "uri", None), str):
            raise JsonRpcInvalidParams("archline/file needs a uri")
        file = sessions.locate(uri)
        return custom_requests.file_summary(file) if file else None

    @server.thread()  # It covers the whole project, and must not hold up a keystroke.
    @server.feature("archline/outline")
    def outline(_: Any) -> object:
        ordered = sorted(sessions.all, key=lambda session: session.folder)
        return list(filter(None, map(custom_requests.outline, ordered))) or None


def _map_requests(server: LanguageServer, client: Client, sessions: SessionRouter) -> None:
    """Each covers the whole project, and so has a thread."""

    def session_for(params: Any) -> Session | None:
        uri = getattr(params, "uri", None)
        file = file_of(uri) if isinstance(uri, str) else None
        return (file and sessions.owner(file)) or min(sessions.all, key=attrgetter("folder"), default=None)

    def plans_for(params: Any) -> "Plans":
        if not (session := session_for(params)):
            raise ArchlineError("no project is open")
        return session.plans

    @server.thread()
    @server.feature("archline/map")
    def map_view(params: Any) -> object:
        from archline_server import live_map

        return (session := session_for(params)) and live_map.map_view(
            session,
            is_live=client.options.notify,
            with_page=_is_set(params, "page"),
            is_served=_is_set(params, "served"),
            as_text=_is_set(params, "asText"),
        )

    @server.thread()
    @server.feature("archline/plan")
    def plan(params: Any) -> object:
        with _failing_with_reason():
            return plans_for(params).plan(_is_set(params, "onlyNew"))

    @server.thread()
    @server.feature("archline/steps")
    def steps(params: Any) -> object:
        key, numbers = getattr(params, "key", None), getattr(params, "steps", None)
        are_numbers = isinstance(numbers, list) and all(isinstance(each, int) for each in numbers)
        if not (isinstance(key, str) and numbers and are_numbers):
            raise JsonRpcInvalidParams("archline/steps needs the key of a plan, and some of its numbers")
        with _failing_with_reason():
            return plans_for(params).steps(_is_set(params, "onlyNew"), key, numbers)


def _is_set(params: Any, name: str) -> bool:
    return bool(getattr(params, name, False))


@contextmanager
def _failing_with_reason() -> Iterator[None]:
    try:
        yield
    except ArchlineError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed) from None


def _is_refusal(record: logging.LogRecord) -> bool:
    """The client is told the reason for one, and pygls would log it as a fault."""
    error = record.exc_info[1] if record.exc_info else None
    return isinstance(error, JsonRpcException) and error.code == types.LSPErrorCodes.RequestFailed


def _end_with(editor: int) -> None:
    """A closed input usually tells that the editor is gone, but another process may hold the pipe open."""

    def is_alive() -> bool:
        try:
            os.kill(editor, 0)
        except OSError as error:
            return isinstance(error, PermissionError)
        return True

    # From inside a container the editor cannot be seen at all.
    if is_alive():
        while is_alive():
            time.sleep(2)
        os._exit(1)
