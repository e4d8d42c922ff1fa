import json
import re
from uuid import uuid4

import corymb


def written(documents, folder):
    corymb.write(corymb.cluster(documents), folder / "report.html")
    text = (folder / "report.html").read_text("utf-8")
    return text, json.loads(re.search(r'id="data">(.*?)</script>', text)[1])


def test_a_report_holds_no_other_field_and_no_folder(tmp_path):
    (tmp_path / "tickets.csv").write_text("text,email\nPrinter jams,ann@example.org\n")
    text, data = written(corymb.read(tmp_path / "tickets.csv"), tmp_path)
    assert data["documents"] == [{"id": 0, "text": "Printer jams"}]
    assert "<title>Topics in tickets.csv</title>" in text
    assert "ann@example.org" not in text
    assert tmp_path.name not in text


def test_any_id_and_any_text_survive(tmp_path):
    documents = [{"id": uuid4(), "text": "half \ud83d emoji"}, {"id": 2**70, "text": "x </ y {z}"}]
    _, data = written(documents, tmp_path)
    assert data["documents"] == [documents[0] | {"id": str(documents[0]["id"])}, documents[1]]


def test_the_groups_show_without_scripts(tmp_path):
    text, data = written(corymb.example(), tmp_path)
    outline = re.search("<noscript>(.*)</noscript>", text, re.DOTALL)[1]
    assert all(cluster["label"] in outline for cluster in data["result"]["clusters"])
