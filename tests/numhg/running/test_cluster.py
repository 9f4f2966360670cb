"""On a local Ray of two workers, bound to loopback."""

import json
import os
import signal

import pytest

import numhg
from numhg.records.fields import Record
from numhg.records.journal import Journal
from numhg.running.cluster import start_local_cluster
from numhg.running.jobs import fingerprints


@pytest.fixture(scope="module")
def ray():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_worker_niceness", "0")  # Or any other busy process starves the workers.
        ray = pytest.importorskip("ray", reason="the extra numhg[ray] is not installed")
        start_local_cluster(num_cpus=4, object_store_memory=100 * 2**20)
        yield ray
        ray.shutdown()


def rows_file(folder, count):
    rows = [
        {
            "id": n,
            "news": f"A fire killed {n + 2} cows and 900 hens." if n != 3 else "",
            "masked headline": "____ Cows Die",
            "headline": f"{n + 2 + n % 2} Cows Die",
        }
        for n in range(count)
    ]
    (folder / "in.json").write_text(json.dumps(rows))
    return folder / "in.json"


def same_as_local(tool, source):
    here, there = source.with_name("here.jsonl"), source.with_name("there.jsonl")
    assert numhg.run_file(tool, source, there, ray="auto") == numhg.run_file(tool, source, here)
    return there.read_bytes() == here.read_bytes()


def test_a_local_cluster_keeps_to_loopback(ray):
    import psutil  # Ray brings it.

    processes = psutil.Process().children(recursive=True)
    commands = " ".join(word for process in processes for word in process.cmdline())
    assert "gcs_server" in commands and "dashboard.py" not in commands  # It asks for metadata.
    sockets = [socket for process in processes for socket in process.net_connections()]
    addresses = {end.ip for socket in sockets for end in (socket.laddr, socket.raddr) if end}
    assert addresses and addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


@pytest.mark.models
def test_blank(ray, tiny_t5, tmp_path):
    assert same_as_local(
        numhg.BlankFiller(numhg.BlankOptions(models=[tiny_t5])), rows_file(tmp_path, 5)
    )


@pytest.mark.models
def test_generate(ray, tiny_t5, tmp_path):
    options = numhg.GenerateOptions(models=[tiny_t5], int8=False)
    assert same_as_local(numhg.HeadlineWriter(options), rows_file(tmp_path, 5))


def test_verify_with_a_worker_killed(ray, tmp_path, monkeypatch):
    append, killed = Journal.append, []

    def kill_a_worker(self, entries):
        append(self, entries)
        if not killed:
            alive = [a for a in ray._private.state.actors().values() if a["State"] == "ALIVE"]
            killed.append(next(a["Pid"] for a in alive if "Worker" in a["ActorClassName"]))
            os.kill(killed[0], signal.SIGKILL)

    monkeypatch.setattr(Journal, "append", kill_a_worker)
    verifier = numhg.Verifier(numhg.VerifyOptions(method="symbolic"))
    assert same_as_local(verifier, rows_file(tmp_path, 600)) and killed


def test_a_workers_error_arrives_as_our_own(ray, copy_of, tmp_path):
    folder = copy_of(numhg.Verifier(numhg.VerifyOptions(method="symbolic")).folders["ranker"].path)
    verifier = numhg.Verifier(numhg.VerifyOptions(method="symbolic", models=[folder]))
    (folder / "trees.txt.gz").write_bytes(b"spoiled")
    with pytest.raises(numhg.ModelError, match="cannot be loaded"):
        numhg.run_file(verifier, rows_file(tmp_path, 2), tmp_path / "out.json", ray="auto")


def test_a_row_that_kills_its_worker_fails_alone(ray, tmp_path):
    class Fragile(numhg.Verifier):
        def verify_many(self, articles, headlines, dates=None):
            if any("killed 6 cows" in article for article in articles):
                os._exit(1)
            return super().verify_many(articles, headlines, dates)

    verifier, output = Fragile(numhg.VerifyOptions(method="symbolic")), tmp_path / "out.json"
    numhg.run_file(verifier, rows_file(tmp_path, 6), output, ray="auto")
    rows = json.loads(output.read_bytes())
    assert "killed its Ray worker" in rows[4]["error"]
    assert [row["id"] for row in rows if row["verdict"]] == [0, 1, 2, 5]


def test_a_worker_that_dies_on_every_row_stops_the_run(ray, tmp_path):
    from numhg.running.worker import AttemptCounter, Worker

    class Lost(AttemptCounter):
        def begin(self, work):
            return 99

    verifier = numhg.Verifier(numhg.VerifyOptions(method="symbolic"))
    attempts = ray.remote(Lost).options(num_cpus=0).remote()
    worker = Worker(numhg.Verifier, verifier.options, fingerprints(verifier), False, attempts)
    with pytest.raises(numhg.NumhgError, match="row after row"):
        worker._run("0", [Record(number, {}, {}) for number in range(5)])
