"""Where a file goes, and what is said when it cannot be written."""

import os

import nomads
from nomads._base.saving import write_atomically


def test_a_failed_write_of_the_rows_names_the_file(run_python, tmp_path):
    limited = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (50, 50))"
    arguments = ["match", "connect_four", "random", "--games=2", "--csv=rows.csv"]
    done = run_python("-B", "-c", f"{limited}; import nomads.__main__", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].endswith("File too large: 'rows.csv'")


def test_a_link_is_written_through_and_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "file")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "file").read_bytes() == b"new"


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"new")
        assert reader.read() == b"new"
    assert pipe.is_fifo()


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    report = nomads.match("connect_four", ["random"], 2, out="~/match")
    report.to_csv("~/rows.csv")
    data = nomads.selfplay("connect_four", 1, simulations=2, threads=1, out="~/games")
    assert {path.name for path in tmp_path.iterdir()} == {"match", "rows.csv", "games"}
    assert nomads.load_selfplay("~/games").records == data.records
    (tmp_path / "game.txt").write_text(str(report.records[0]))
    assert nomads.load("~/game.txt") == report.records[0].replay()
