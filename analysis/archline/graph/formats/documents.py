"""Reading our own JSON back."""

import re
from typing import TypeVar

import msgspec

from archline.graph.formats.text import Malformed

Document = TypeVar("Document")


def parse_json(text: str, shape: type[Document], command: str) -> Document:
    data = text.encode()
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError as error:
        raise Malformed(f"not the JSON of `archline {command}`: {error}") from error
    except msgspec.DecodeError as error:
        place = re.search(r" \(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(place[1]) if place else len(data.rstrip())) + 1
        raise Malformed(str(error).removesuffix(place[0] if place else ""), line) from error
    except RecursionError as error:
        raise Malformed("JSON is nested too deeply") from error
