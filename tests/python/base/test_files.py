"""Reading bytes within a limit, and turning them into text."""

import io
import tracemalloc

import pytest

from nomads._base.files import decode, read_bytes, read_stream

GIGABYTE = 1 << 30


@pytest.fixture
def peak_bytes():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


def test_memory_follows_the_file_and_not_the_limit(tmp_path, peak_bytes):
    (tmp_path / "small").write_bytes(b"x" * 146_000)
    assert read_bytes(tmp_path / "small", 8 * GIGABYTE) == b"x" * 146_000
    assert peak_bytes() < 2_000_000


def test_a_file_beyond_the_limit_is_refused_unread(tmp_path, peak_bytes):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2 * GIGABYTE + 1)
    with pytest.raises(ValueError, match="huge: the file is larger than the limit of 2048 MB"):
        read_bytes(tmp_path / "huge", 2 * GIGABYTE)
    assert peak_bytes() < 500_000


def test_a_stream_is_read_up_to_the_limit_and_no_further():
    limit = 2 << 20
    assert len(read_stream(io.BytesIO(bytes(limit)), limit, "pipe")) == limit
    stream = io.BytesIO(bytes(4 * limit))
    with pytest.raises(ValueError, match="pipe: the file is larger than the limit of 2 MB"):
        read_stream(stream, limit, "pipe")
    assert stream.tell() < 2 * limit


@pytest.mark.parametrize("ending", ["", "\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_comes_back_from_each_encoding(encoding, ending):
    text = f"# citt\xe0, \u201cvenerd\xec\u201d\ngame: connect_four\n4,\xa04,5,3{ending}"
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("ending", ["", "\n"])
@pytest.mark.parametrize(
    "note", ["\xfcber\xe9\xe9\xe9", "\u20ac-\u2192-\u2192", "\xb0C \u2192 \xb0C"]
)
def test_utf_8_is_never_taken_for_another_encoding(note, ending):
    for text in (f"# {note}\ngame: connect_four\n4\n", f"game: connect_four\n4,\xa04\n# {note}"):
        assert decode((text + ending).encode(), "f") == text + ending


def test_a_comment_in_another_code_page_does_not_spoil_the_rest():
    assert decode("game: origin\n# f\xfcr Bo\n".encode("cp850"), "f").startswith("game: origin\n")


def test_text_that_is_cut_inside_a_letter_is_refused():
    with pytest.raises(ValueError, match="f: this is not a text file, or it is cut short"):
        decode("game: origin".encode("utf-16")[:-1], "f")
