import io
import pickle
import shutil
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from puzzles.content.models import Entry
from puzzles.formats import saving, transfers
from stats.core import processes
from tests.puzzles.formats.folders import DOOR, FIRST, files_in, tarred, under, usercache
from tests.support.hub import ROOT


@pytest.fixture
def archive(tmp_path):
    shutil.make_archive(tmp_path / "door", "zip", ROOT / "tests" / "samples" / "door")
    return (tmp_path / "door.zip").read_bytes()


def upload(api, content, name="door.zip", status=200, **fields):
    response = api.client.post(
        "/api/v1/import/", {"file": SimpleUploadedFile(name, content)} | fields
    )
    assert response.status_code == status, response.content
    return response.json()


def changed(report):
    return {tally["what"]: tally["changed"] for tally in report["tallies"]}


def test_a_preview_reports_what_the_import_then_does(api, archive):
    preview = upload(api, archive, dry_run=True)
    assert not Entry.objects.exists()
    assert upload(api, archive) == preview
    assert Entry.objects.count() == changed(preview)["Entries"] > 0
    assert changed(preview)["Fact values"] > 0


def test_an_editor_imports_the_draft_but_no_live_data(api_as, archive):
    report = upload(api_as("editor"), archive)
    assert Entry.objects.exists()
    assert (changed(report)["Fact values"], changed(report)["Player totals"]) == (0, 0)
    assert any("only an owner" in note for note in report["notes"])


def test_a_broken_file_or_an_unknown_server_is_named(api, archive):
    refusal = upload(api, b'{"name": "a",\n"entries": [', "vault.json", 400)["detail"]
    assert "vault.json" in refusal
    assert "Nothing was imported" in refusal
    assert "no game server named x" in str(upload(api, archive, status=400, server="x"))


def test_an_export_is_a_zip_of_the_live_release(api, archive):
    upload(api, archive)
    api.post("releases")
    response = api.client.get("/api/v1/export/")
    assert 'filename="typewriter-release-1.zip"' in response["Content-Disposition"]
    names = ZipFile(io.BytesIO(b"".join(response.streaming_content))).namelist()
    assert {n for n in ZipFile(io.BytesIO(archive)).namelist() if n.endswith(".json")} <= set(names)


def test_a_hosts_archive_is_imported_whole_or_as_pages_alone(api, tmp_path):
    names = {"usercache.json": usercache((FIRST, "Steve", "2025-04-01"))}
    server = tarred(tmp_path / "a", under("plugins/Typewriter/", files_in(DOOR)) | names)
    name = "archive-2025-03-01T120000+0100.tar.gz"
    alone = changed(upload(api, server.read_bytes(), name, pages_only=True))
    rest = changed(upload(api, server.read_bytes(), name))
    assert (alone["Pages"], alone["Player totals"], alone["Player names"]) == (3, 0, 0)
    assert (rest["Pages"], rest["Player totals"], rest["Player names"]) == (0, 2, 1)


def test_a_large_import_or_export_is_left_to_a_child_process(api, archive, monkeypatch):
    def call(function, *arguments, **_):
        called.append(function.__name__)
        return pickle.loads(pickle.dumps(function(*pickle.loads(pickle.dumps(arguments)))))

    called = []
    monkeypatch.setattr(processes, "call", call)
    monkeypatch.setattr(transfers, "SMALL", 0)
    monkeypatch.setattr(saving, "LARGE", 0)
    assert "vault.json" in upload(api, b"{", "vault.json", 400)["detail"]
    test_an_export_is_a_zip_of_the_live_release(api, archive)
    assert called == ["_report_or_refusal", "_report_or_refusal", "_export_or_refusal"]
