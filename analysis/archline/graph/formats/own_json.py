"""Reading our own JSON back."""

import re
from typing import TypeVar

import msgspec

from archline.graph.formats.text import Malformed

Decoded = TypeVar("Decoded")


def parse_json(text: str, shape: type[Decoded], command: str) -> Decoded:
    data = text.encode()
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError as error:
        raise Malformed(f"not the JSON of `archline {command}`: {error}") from error
    except msgspec.DecodeError as error:
        offset = re.search(r" \(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(offset[1]) if offset else len(data.rstrip())) + 1
        raise Malformed(str(error).removesuffix(offset[0] if offset else ""), line) from error
    except RecursionError as error:
        raise Malformed("JSON is nested too deeply") from error
