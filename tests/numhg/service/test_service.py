import asyncio
import gc
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import httpx2
import pytest

import numhg
from calc.preemption import preemption_point
from mhnhg.runtime import from_folder
from numhg.reader.reader import Reader
from numhg.service import schemas
from numhg.service.files import FileReader
from numhg.service.queue import Batching

FORMATS = Path(__file__).parents[2] / "formats"
NEWS = "Fire killed six cows. It did $200,000 in damage."
ROW = {"news": NEWS, "headline": "6 Die"}


@contextmanager
def busy(client):
    begun, released = threading.Event(), threading.Event()
    client.queue.submit("held", lambda _: [begun.set() or released.wait()], Batching(), [0])
    begun.wait()
    try:
        yield
    finally:
        released.set()


@pytest.mark.parametrize(
    ("job", "row", "flags", "reply"),
    [
        ("verify", {"id": 7, "Text": NEWS, "title": "$200M Fire"}, {}, schemas.Verified),
        ("verify", {"copy": NEWS, "headline": "6 Die"}, {"column": "news=copy"}, schemas.Verified),
        ("blank", {"news": NEWS, "masked headline": "____ Die"}, {}, schemas.Filled),
        ("blank", {"news": NEWS, "masked": "____ Die, $____K Lost"}, {}, schemas.Filled),
        ("generate", {"news": NEWS}, {"max-words": 1, "style": "sentence"}, schemas.Generated),
        ("generate", {"news": NEWS}, {"method": "plain", "n": 2}, schemas.Generated),
    ],
)
def test_the_answer_is_the_commands(client, cli, tmp_path, job, row, flags, reply):
    (tmp_path / "in.json").write_text(json.dumps([row]))
    typed = [f"--{name}={value}" for name, value in flags.items()]
    model = ["--model", FORMATS / "1/headline", "--float32"]
    printed = json.loads(cli(job, tmp_path / "in.json", "--explain", *model, *typed).stdout)
    assert client.post(f"/v1/{job}", json=row, params=flags).json() == printed
    assert client.post(f"/v1/{job}", json=[row], params=flags).json() == [printed]
    assert reply.model_validate(printed).model_extra.keys() == row.keys()


def test_a_bad_row_keeps_its_place_and_a_number_its_spelling(client):
    body = json.dumps([ROW | {"price": 2.25}, {"news": NEWS}, 7, ROW]).replace("2.25", "2.50")
    answer = client.post("/v1/verify", content=body)
    assert [row["verdict"] for row in answer.json()] == ["supported", None, None, "supported"]
    assert answer.json()[1]["error"] == "'headline' is empty or missing" and "2.50" in answer.text


@pytest.mark.parametrize(
    ("address", "body", "named"),
    [
        ("verify", '{"news": "x"}', "'headline'"),
        ("verify", '{"news": [], "headline": "6"}', "'news'"),
        ("verify", "{", "not JSON"),
        ("verify", b"\xff", "UTF-8"),
        ("verify", "[" * 100_000, "not JSON"),
        ("verify", '"text"', "JSON object"),
        ("verify?threshold=2", "{}", "threshold"),
        ("verify?date=soon", "{}", "'date'"),
        ("generate?n=1&n=2", "{}", "'n'"),
        ("generate?number=many", "{}", "number"),
        ("generate?column=headline=a&column=headline=b", "{}", "'headline'"),
        ("blank?method=one-step", "{}", "'method'"),
        ("verify-draft", '{"draft": "6 died."}', "'sources'"),
        ("verify-draft", '{"draft": 6, "sources": ["x"]}', "draft"),
        ("verify-draft", '{"draft": "6 died.", "sources": [7]}', "'sources'"),
        ("verify-draft", '{"draft": "6 died.", "sources": ["x"], "skip": [1]}', "'skip'"),
        ("verify-draft?explain=true", "{}", "'explain'"),
        ("verify-draft?column=news=a", "{}", "'column'"),
        ("generate?searches=beam:" + "9" * 5000, "{}", "beam:9"),
        ("read?format=txt", " ", "no text"),
        ("read?format=exe", "x", "format"),
        ("read", "x", "'format'"),
        ("read?format=txt", "x".encode("utf-16"), "UTF-8"),
        ("figures", '{"news": 5}', "'news'"),
        *(
            (f"verify?{name}=x", "{}", f"'{name}'")
            for name in ("model", "models", "size", "output")
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_named(client, address, body, named):
    answer = client.post(f"/v1/{address}", content=body)
    assert answer.status_code == 422 and named in answer.json()["error"]


def test_a_draft(client):
    sources = [{"name": "wire", "news": NEWS}, "Fire killed nine cows."]
    body = {"sources": sources, "draft": "It was sad. Fire killed 6 cows."}
    (row,) = client.post("/v1/verify-draft", json=body).json()
    sentence = schemas.VerifiedSentence.model_validate(row)
    assert (sentence.start, sentence.verdict) == (12, "supported")
    assert sentence.numerals[0].evidence[0].source == "wire"
    assert sentence.disagreements[0].source == "source 2"


def test_a_draft_can_be_streamed_and_checked_in_part(client):
    body = {"sources": [NEWS], "draft": "Fire killed 6 cows. It did $200K in damage."}
    rows = client.post("/v1/verify-draft", json=body).json()
    streamed = client.post(
        "/v1/verify-draft", json=body | {"skip": [[0, 19]]}, headers={"Accept": schemas.JSON_LINES}
    )
    assert list(map(json.loads, streamed.text.splitlines())) == [rows[1], {"done": True}]


def test_no_parameter_fails_the_service_with_a_very_long_number(client):
    for path, route in client.get("/openapi.json").json()["paths"].items():
        for parameter in route.get("post", {}).get("parameters", ()):
            answer = client.post(path, json=ROW, params={parameter["name"]: "9" * 5000})
            assert answer.status_code == 422, (path, parameter["name"])


def test_a_reply_names_the_version_and_the_models_and_never_redirects(client):
    headers = client.post("/v1/verify", json=ROW).headers
    reader = numhg.Verifier().folders["reader"].fingerprint()[:12]
    assert headers["Numhg-Version"] == numhg.__version__
    assert f"reader={reader}" in headers["Numhg-Models"].split(", ")
    assert client.post("/v1/verify/", json=ROW).status_code == 404


def test_the_description_is_whole(client):
    answer = client.get("/openapi.json")
    components = answer.json()["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/([\w-]+)", answer.text)) <= set(components)
    assert components["BlankRow"]["required"] == ["news", "masked headline"]
    names = {p["name"] for p in answer.json()["paths"]["/v1/generate"]["post"]["parameters"]}
    assert {"n", "max_words", "style"} <= names and "models" not in names


def test_each_model_is_loaded_once_whatever_the_flags(client, monkeypatch):
    load, loaded = from_folder.load_t5, []
    monkeypatch.setattr(from_folder, "load_t5", lambda *given: loaded.append(1) or load(*given))
    row = {"news": "Tarn has 15 cats. Velden has 65 cats.", "masked": "Town Has ____ Cats"}
    for address in ("generate", "generate?n=2", "generate?method=plain", "blank"):
        assert client.post(f"/v1/{address}", json=row).status_code == 200
    assert loaded == [1]


def test_many_clients_get_their_own_rows_as_they_would_alone(client):
    def ask(number):
        job = ("verify", "blank", "generate")[number % 3]
        row = {"id": number, "news": f"Fire killed {number} cows.", "masked": "____ Die"}
        return client.post(f"/v1/{job}", json=row | {"headline": f"{number} Die"}).json()

    numbers = range(20, 38)
    with ThreadPoolExecutor(len(numbers)) as clients:
        together = list(clients.map(ask, numbers))
    assert [row["id"] for row in together] == list(numbers)
    results = ("verdict", "ans", "headline")
    alone = [[row.get(name) for name in results] for row in map(ask, numbers)]
    assert [[row.get(name) for name in results] for row in together] == alone


def test_a_full_queue_says_so_and_health_is_still_answered(start):
    client = start(max_queue=2)
    assert client.post("/v1/verify", json=[ROW] * 3).status_code == 413
    with busy(client):
        client.queue.submit("other", list, Batching(), [0, 0])
        answer = client.post("/v1/verify", json=ROW)
        assert answer.status_code == 503 and int(answer.headers["Retry-After"]) > 0
        assert client.get("/healthz").status_code == 200


def test_the_rows_of_a_client_that_left_are_dropped(start, reader):
    client = start(max_queue=1)
    with busy(client):
        with pytest.raises(httpx2.ReadTimeout):
            client.post("/v1/verify", json=ROW, timeout=1)
        while any(
            not f.cancelled()
            for lane in list(client.queue._lanes.values())
            for _, f in lane.waiting
        ):
            client.get("/healthz")
    client.post("/v1/verify", json=ROW | {"headline": "6 Cows Die"})
    assert [headline for _, headline in reader.asked] == ["6 cows die"]


@pytest.mark.parametrize(
    ("route", "body", "headers"),
    [
        ("verify", ROW | {"headline": "6 Slow Cows Die"}, {}),
        ("verify", [ROW | {"headline": "6 Slow Cows Die"}] * 160, {}),
        ("verify-draft", {"sources": [NEWS], "draft": "Fire killed 6 slow cows."}, {}),
        (
            "verify-draft",
            {"sources": [NEWS], "draft": "Fire killed 6 cows. " * 8 + "It killed 6 slow cows."},
            {"Accept": schemas.JSON_LINES},
        ),
    ],
    ids=["a row", "a list", "a draft", "a streamed draft"],
)
def test_endless_work_holds_up_no_one_and_ends_when_its_client_leaves(
    client, monkeypatch, caplog, route, body, headers
):
    begun, stopped, scripted = threading.Event(), threading.Event(), Reader.log_odds

    def log_odds(self, pairs):
        if not any("slow" in headline.lower() for _, headline in pairs):
            return scripted(self, pairs)
        begun.set()
        try:
            while True:
                preemption_point()
        finally:
            stopped.set()

    monkeypatch.setattr(Reader, "log_odds", log_odds)
    with closing(HTTPConnection("127.0.0.1", client.base_url.port)) as connection:
        connection.request("POST", f"/v1/{route}", json.dumps(body), headers)
        assert begun.wait(60)
        assert client.post("/v1/verify", json=ROW).json()["verdict"] == "supported"
    assert stopped.wait(60)
    gc.collect()
    assert client.get("/healthz").is_success and not caplog.get_records("call")


def test_a_stalled_upload_is_closed(start):
    with socket.create_connection(("127.0.0.1", start(upload_timeout=1).base_url.port)) as stalled:
        stalled.sendall(b"POST /v1/verify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        assert stalled.makefile("rb").read().startswith(b"HTTP/1.1 408")


def test_a_file_is_read_while_the_models_are_busy(client):
    with busy(client):
        assert client.post("/v1/read?format=txt", content=NEWS).json() == {"news": NEWS}


def test_a_file_that_takes_too_long_is_given_up():
    with pytest.raises(numhg.InputError, match="not read within 0 seconds"):
        asyncio.run(FileReader(0).read(NEWS.encode(), ".txt", whole=False))


def test_the_images_health_check_ignores_a_proxy(client):
    image = (FORMATS.parents[1] / "Dockerfile").read_text()
    *_, script = json.loads(re.search(r"HEALTHCHECK .* CMD (.*)", image)[1])
    command = [sys.executable, "-c", script.replace("8000", str(client.base_url.port))]
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = {"HTTP_PROXY": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        assert subprocess.run(command, env=proxy).returncode == 0


def test_a_large_body_is_refused_before_it_is_sent_and_as_it_comes(start):
    client = start(max_bytes=100)
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as connection:
        connection.sendall(
            b"POST /v1/verify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 101\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert client.post("/v1/verify", content=iter([b" " * 60] * 2)).status_code == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "news.example"}, 403),
        ({"Host": "localhost.news.example"}, 403),
        ({"Host": "news.example@localhost"}, 403),
        ({"Origin": "http://news.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_without_a_token_only_this_machines_own_page_is_served(client, headers, status):
    assert client.post("/v1/verify", json=[], headers=headers).status_code == status
    assert client.get("/", headers=headers).status_code == status


def test_with_a_token_every_job_needs_it(start):
    client, foreign = start(token="sésame"), {"Host": "news.example"}
    jobs = [path for path in client.get("/openapi.json").json()["paths"] if path != "/healthz"]
    for given in (b"", b"Bearer", b"Bearer s", "Basic sésame".encode(), b"Bearer \xff"):
        assert {client.post(job, headers={"Authorization": given}).status_code for job in jobs} == {
            401
        }
    right = foreign | {"Authorization": "Bearer sésame".encode()}
    assert client.post("/v1/verify", json=[], headers=right).status_code == 200
    assert [client.get(path, headers=foreign).status_code for path in ("/", "/healthz")] == [
        200,
        200,
    ]


def test_a_fault_of_ours_logs_no_story(client, monkeypatch, caplog):
    def fail(self, article, *_):
        raise RuntimeError(article)

    monkeypatch.setattr(numhg.Verifier, "verify_many", fail)
    assert client.post("/v1/verify", json=ROW).status_code == 500
    assert "RuntimeError" in caplog.text and "six cows" not in caplog.text


def test_it_will_not_listen_beyond_loopback_without_a_token(cli, monkeypatch):
    monkeypatch.setenv("NUMHG_TOKEN", " ")
    done = cli("serve", "--host", "0.0.0.0")
    assert done.returncode == 2 and "set NUMHG_TOKEN" in done.stderr


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--port", taken.getsockname()[1])
    assert done.returncode == 2 and "cannot be used" in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
@pytest.mark.parametrize("stalls", [False, True])
def test_sigterm_finishes_the_request_in_hand_or_refuses_it_in_time(stalls):
    models = [f"--model={FORMATS / name}" for name in ("1/headline", "5/reader")]
    command = [sys.executable, "-m", "numhg", "serve", "--port=0", "--float32", *models]
    command += ["--stop-timeout=1"] if stalls else []
    environment = os.environ | {"NUMHG_TOKEN": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as service:
        try:
            ready = next(line for line in service.stderr if line.startswith("Ready"))
            address = f"{ready.split()[-1]}/v1/read?format=txt"  # This starts a worker process.
            assert httpx2.post(address, content=NEWS, trust_env=False).json() == {"news": NEWS}
            with socket.create_connection(("127.0.0.1", int(ready.split(":")[-1]))) as connection:
                body = json.dumps([ROW] * 20).encode()
                connection.sendall(
                    b"POST /v1/verify HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
                    b"Content-Length: %d\r\n\r\n" % len(body)
                )
                assert b"100 Continue" in connection.recv(100)
                service.send_signal(signal.SIGTERM)
                connection.sendall(b"" if stalls else body)
                answer = connection.makefile("rb").read()
            reply = json.loads(answer.partition(b"\r\n\r\n")[2])
            assert reply == {"error": "the service is stopping"} if stalls else len(reply) == 20
            assert service.wait() == 143 and "cows" not in service.stderr.read()
        finally:
            service.kill()


def test_starting_loads_what_a_later_story_would_have_to_wait_for():
    script = (
        "import sys; from numhg.options import ServeOptions; from numhg.service.jobs import Jobs;"
        "from numhg.reader.reader import Reader;"
        "Reader.log_odds = lambda self, pairs: [8.0] * len(pairs);"
        "Jobs(ServeOptions(models=[sys.argv[1]], int8=False)).load();"
        "print('py3langid' in sys.modules, 'pint' in sys.modules)"
    )
    model = FORMATS / "1/headline"
    loaded = subprocess.check_output([sys.executable, "-c", script, model], text=True)
    assert loaded.split() == ["True", "True"]
