"""The roles in docs/operations.md, on an Elasticsearch with security and TLS on."""

import json
import re
from pathlib import Path

import pytest
import trustme
import urllib3

from tests.servers import sample
from tests.servers.fixtures import KINDS
from tests.servers.launch import QUICK_START, LocalServer, running

PASSWORD = "c0rrect-h0rse"
OPERATIONS = Path(__file__).parents[2] / "docs/operations.md"


@pytest.fixture(scope="module", params=[kind for kind in KINDS if kind in ("elasticsearch-8", "elasticsearch-9")])
def secured(request):
    server, authority = LocalServer(request.param, java_options=QUICK_START), trustme.CA()
    server.ca = server.config / "ca.pem"
    authority.cert_pem.write_to_path(server.ca)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(server.config / "node.pem")
    certificate.private_key_pem.write_to_path(server.config / "node.key")
    security = {
        "enabled": "true",
        "http.ssl.enabled": "true",
        "http.ssl.certificate": "node.pem",
        "http.ssl.key": "node.key",
    }
    server.settings |= {f"xpack.security.{name}": value for name, value in security.items()}
    server.url = server.url.replace("http", "https")
    as_admin = urllib3.make_headers(basic_auth=f"admin:{PASSWORD}")
    server.http = urllib3.PoolManager(headers=as_admin, ca_certs=server.ca, retries=False, timeout=60)
    # The test distribution cannot create the security index, so accounts are in files, and no API key can be made.
    roles = dict(re.findall(r"PUT /_security/role/(\S+)\n(\{.*?\n\})", OPERATIONS.read_text("utf-8"), re.DOTALL))
    lines = [f"{role}: {json.dumps(json.loads(body))}\n" for role, body in roles.items()]
    (server.config / "roles.yml").write_text("".join(lines))
    server.run("elasticsearch-users", "useradd", "admin", "-p", PASSWORD).wait()
    hashed = (server.config / "users").read_text().strip().removeprefix("admin:")
    accounts = {"admin": "superuser", "copier": "es_smoke_annotate es_smoke_patients_index es_smoke_write_back"}
    accounts |= {role: role for role in roles}
    holders = {role: [user for user in accounts if role in accounts[user].split()] for role in ("superuser", *roles)}
    (server.config / "users").write_text("".join(f"{user}:{hashed}\n" for user in accounts))
    (server.config / "users_roles").write_text(
        "".join(f"{role}:{','.join(users)}\n" for role, users in holders.items())
    )
    with running(server):
        sample.put(server, "clinical-2024", sample.documents(60), aliases={"notes": {}})
        yield server


@pytest.fixture
def sign_in(secured, monkeypatch):
    monkeypatch.setenv("ES_SMOKE_URL", secured.url)
    monkeypatch.setenv("ES_SMOKE_CA_CERTS", str(secured.ca))

    def as_account(role=None, password=PASSWORD, api_key=""):
        for name, value in {"USERNAME": role or "", "PASSWORD": password if role else "", "API_KEY": api_key}.items():
            monkeypatch.setenv(f"ES_SMOKE_{name}", value)

    return as_account


def test_the_documented_roles_are_enough(cli, secured, sign_in, monkeypatch, tmp_path):
    rows = [{"id": note.id, "text": note.text, "label": note.label} for note in sample.labelled_notes(30)]
    (tmp_path / "train.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    monkeypatch.setenv("ES_SMOKE_KEEP_HOURS", "0")
    sign_in("es_smoke_index")
    assert "Run `es-smoke index`" in cli("status", status=1).stderr
    for arguments in (["train.jsonl"], ["--replace"], ["--rebuild"], []):
        cli("index", *arguments)
    assert len(sample.index_names(secured, "es-smoke-*")) == 3
    cli("rollback")
    cli("evaluate", "--folds", 2, "train.jsonl")
    assert json.loads(cli("status").stdout)["missing_privileges"] == {"classify": [], "index": []}

    sign_in("es_smoke_classify")
    assert "NON-SMOKER" in cli("explain", "--text", "Denies tobacco.").stdout
    assert "lacks the `view_index_metadata` privilege" in cli("index", status=1).stderr
    refused = cli("status", "--notes-index", "notes", "--results-index", "smoking-status", status=1).stderr
    assert "read on notes" in refused
    assert "create_index on smoking-status" in refused

    sign_in("es_smoke_annotate")
    cli("status", "--notes-index", "notes", "--results-index", "smoking-status")
    assert "60 classified" in cli("annotate", "notes", "smoking-status", "--page-size", 25).stderr
    sample.put(secured, "clinical-2024", {"n0": {"text": "Smokes.", "patient_id": "p0"}, "n1": {}})
    assert "1 classified, 58 skipped, 1 failed" in cli("annotate", "notes", "smoking-status", status=1).stderr
    assert len(sample.stored(secured, "smoking-status")) == 59
    assert sample.open_scrolls(secured, "notes") == 0
    assert len(cli("patients", "--results-index", "smoking-status").stdout.splitlines()) == 9
    (run,) = json.loads(cli("status", "--results-index", "smoking-status", status=1).stdout)["runs"]
    assert (run["failed"], run["error"]) == (1, None)

    secured.call("DELETE", "/clinical-2024/_doc/n1")
    secured.call("DELETE", "/clinical-2024/_doc/n2?refresh=true")
    copying = "annotate", "notes", "smoking-status", "--write-back", "smoking", "--patients-index", "smoking-patients"
    assert "This account lacks" in cli(*copying, status=1).stderr
    sign_in("copier")
    counts = json.loads(cli(*copying).stdout)
    assert (counts["removed"], counts["written_back"], counts["patients_written"]) == (1, 58, 9)
    follower = sample.start_python("-m", "es_smoke", *copying, "--follow")
    try:
        sample.wait_for(lambda: '"following": true' in json.dumps(secured.call("GET", "/smoking-status")), pause=0.1)
        sample.put(secured, "clinical-2024", {"new": {"text": "Smokes."}})
        sample.wait_for(lambda: "smoking" in sample.by_id(secured, "notes")["new"], pause=0.1)
    finally:
        follower.terminate()
    assert b"Error" not in follower.communicate()[1]


@pytest.mark.parametrize(
    "account", [{"role": "es_smoke_classify", "password": "wr0ng-secret"}, {"api_key": "a:wr0ng-secret"}, {}]
)
def test_a_wrong_secret_is_named_and_not_shown(cli, sign_in, account):
    sign_in(**account)
    (line,) = cli("classify", "--text", "Smokes.", status=1).stderr.splitlines()
    assert "Authentication failed" in line
    assert "wr0ng-secret" not in line


def test_an_untrusted_certificate_is_named(cli, sign_in, monkeypatch):
    sign_in("es_smoke_classify")
    monkeypatch.delenv("ES_SMOKE_CA_CERTS")
    assert "certificate is not trusted" in cli("status", status=1).stderr
