import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from archline_server.documents import Text, file_of

TEXT = st.text("ab😀é\r\n\f\u2028", max_size=12)
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


def position(text, offset, encoding):
    *above, last = re.split("\r\n|\r|\n", text[:offset])
    codec, width = CODECS[encoding]
    return types.Position(len(above), len(last.encode(codec)) // width)


@given(TEXT, st.sampled_from(list(CODECS)), st.data())
def test_partial_changes_keep_the_text_equal_to_the_editors(text, encoding, data):
    ours = Text(text, encoding)
    for _ in range(4):
        places = st.sampled_from(
            [at for at in range(len(text) + 1) if text[max(at - 1, 0) : at + 1] != "\r\n" or not at]
        )
        start, end = sorted((data.draw(places), data.draw(places)))
        where, new = (
            types.Range(position(text, start, encoding), position(text, end, encoding)),
            data.draw(TEXT),
        )
        ours = ours.after(types.TextDocumentContentChangePartial(where, new))
        text = text[:start] + new + text[end:]
        assert ours.text == text


def test_a_change_past_the_end_appends():
    far = types.Position(7, 3)
    assert (
        Text("a\n", "utf-16").after(types.TextDocumentContentChangePartial(types.Range(far, far), "b")).text
        == "a\nb"
    )


def test_spellings_of_one_uri_name_one_file():
    assert file_of("file:///a/%5Bb%5D%2B%40.py") == file_of("file:///a/x/../[b]+@.py")
    assert file_of("untitled:Untitled-1") is None


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse a name that is not UTF-8")
@pytest.mark.parametrize("name", ["caf\udce9.py", "café 100%25.py"])
def test_a_uri_gives_back_any_name(tmp_path, name):
    assert file_of((tmp_path / name).as_uri()) == tmp_path.resolve() / name
