"""The events that coding agents send to a hook, and the replies that reach their models.

Claude Code, Codex, Gemini CLI and Cursor differ only in a few names. docs/agents.md lists them.
"""

import json
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from archline.api.agents.review import Edit
from archline.errors import ArchlineError

# A shell command that fails may still have changed files, and Claude Code has another event for that.
_AFTER_TOOL = ("PostToolUse", "PostToolUseFailure", "AfterTool", "postToolUse")
_START = ("SessionStart", "sessionStart")
_PATH_FIELDS = ("file_path", "notebook_path", "filePath", "path")
# Codex gives a whole patch, in which each file has a header. That of a moved file has a second line.
_PATCH_HEADER = r"(?m)^\*\*\* (Add|Update|Delete) File: (.+?)\r?$(?:\n\*\*\* Move to: (.+?)\r?$)?"


class Event(Struct, frozen=True):
    hook_event_name: str
    cwd: str | None = None
    workspace_roots: list[str] | None = None
    session_id: str | None = None
    conversation_id: str | None = None
    agent_id: str | None = None  # A subagent shares its parent's session, but has not heard what that has.
    tool_name: str | None = None
    tool_input: Any = None


def read_event(data: bytes) -> Event:
    try:
        event = msgspec.convert(json.loads(data), Event)  # `json` also takes UTF-16, and a byte order mark.
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise ArchlineError(f"the hook needs an agent's event as JSON on standard input: {error}") from None
    if event.hook_event_name not in (*_AFTER_TOOL, *_START):
        names = ", ".join(_AFTER_TOOL)
        raise ArchlineError(f"the hook cannot answer {event.hook_event_name!r}; set it for one of {names}")
    return event


def edit_of(event: Event) -> Edit:
    given = event.tool_input if isinstance(event.tool_input, dict) else {}
    named = [given[field] for field in _PATH_FIELDS if isinstance(given.get(field), str) and given[field]]
    written, deleted = ([], named) if event.tool_name == "Delete" else (named, [])
    if event.tool_name == "apply_patch":
        for verb, path, new_path in re.findall(_PATCH_HEADER, str(given.get("command"))):
            (deleted if verb == "Delete" or new_path else written).append(path.strip())
            written += [new_path.strip()] if new_path else []
    folder = event.cwd or next(iter(event.workspace_roots or ()), ".")
    for path in (each for each in (folder, *written, *deleted) if "\0" in each):
        raise ArchlineError(f"{path!r} is not a path")
    agent = f"{event.conversation_id or event.session_id} {event.agent_id}"
    return Edit(Path(folder), written, deleted, agent, event.hook_event_name in _START)


def reply_to_model(event: Event, text: str) -> str:
    """It joins the tool's result. Plain output would reach only a log, and a veto could hide the result."""
    if event.hook_event_name == "postToolUse":
        return json.dumps({"additional_context": text})
    return json.dumps(
        {"hookSpecificOutput": {"hookEventName": event.hook_event_name, "additionalContext": text}}
    )


def reply_to_user(text: str) -> str:
    return json.dumps({"systemMessage": text})
