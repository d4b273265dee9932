"""Worker processes listen on nothing, end with the command, and cannot make it hang."""

import json
import os
import subprocess
import threading

import psutil
import pytest
from conftest import COMMAND, TARO, wait_for

from kosoado import KosoadoError
from kosoado.core.workers import mapped


@pytest.fixture(params=["resolve", "build"])
def running(request, tmp_path, kb):
    """The command, and its two workers."""
    lines = [f"{number}番の{TARO}" for number in range(60_000)]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": line}) + "\n" for line in lines))
    (tmp_path / "in.txt").write_text("\n".join(lines), "utf-8")
    (tmp_path / "out.jsonl").write_text("earlier")
    arguments = {"resolve": ["resolve", "in.jsonl", "-o", "out.jsonl"], "build": ["kb", "build", kb, "in.txt"]}
    with psutil.Popen(
        [*COMMAND, *arguments[request.param], "--jobs", "2"], cwd=tmp_path, stderr=subprocess.PIPE
    ) as process:

        def workers():
            busy = [child for child in process.children() if child.memory_info().rss > 100e6]
            return len(busy) == 2 and busy

        try:
            yield process, wait_for(workers)
        finally:
            if process.poll() is None:
                process.kill()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_workers_listen_on_nothing_and_end_with_a_killed_command(running):
    process, _ = running
    family = [process, *process.children(recursive=True)]
    sockets = [each for member in family for each in member.net_connections("all")]
    assert [each for each in sockets if each.laddr] == []
    process.kill()
    wait_for(lambda: all(map(has_ended, family)))


def test_a_killed_worker_is_an_error_and_earlier_output_stays(running, tmp_path):
    process, workers = running
    workers[0].kill()
    assert (process.wait(120), b"a job was killed" in process.stderr.read()) == (1, True)
    assert (tmp_path / "out.jsonl").read_text() == "earlier"
    assert has_ended(workers[1])


def die_in_mid_reply(_):
    threading.Timer(0.15, os._exit, [1]).start()
    return bytes(400_000_000)


def test_a_worker_that_dies_in_mid_reply_is_no_hang():
    with pytest.raises(KosoadoError, match="killed"), mapped(die_in_mid_reply, iter(range(8)), 2) as results:
        for _ in results:
            pass
