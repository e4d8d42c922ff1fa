import json

import corymb
from corymb.report import page as report


def test_the_command_writes_a_report_that_needs_nothing_else(page, run, hostile, tmp_path):
    source = tmp_path / "<marquee>.json"
    source.write_text(json.dumps(hostile))
    (tmp_path / "report.html").write_bytes(run("cluster", source, "--format", "html").stdout_bytes)
    page.open((tmp_path / "report.html").as_uri())

    clusters = corymb.cluster(hostile).clusters
    assert page.groups() == [(cluster.label, cluster.size) for cluster in clusters]
    assert page.texts("h1") == ["Topics in <marquee>.json"]
    page.one('.tile[aria-label$="3 documents"]').click()
    page.shows(".documents", "<marquee> <blink> List<String>")
    page.assert_text_stayed_text()
    assert page.driver.execute_script("return performance.getEntriesByType('resource')") == []


def test_an_empty_result_says_so(page, tmp_path):
    corymb.write(corymb.cluster([]), tmp_path / "report.html")
    page.open((tmp_path / "report.html").as_uri())
    page.shows(".notice", "No documents")


def test_a_notebook_shows_a_sample_in_a_frame_of_its_own(page, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "NOTEBOOK_DOCUMENTS", 20)
    result = corymb.cluster(corymb.example())
    (tmp_path / "notebook.html").write_text(result._repr_html_(), "utf-8-sig")
    page.open((tmp_path / "notebook.html").as_uri())
    page.driver.switch_to.frame(page.one("iframe"))
    assert page.groups() == [(cluster.label, cluster.size) for cluster in result.clusters]
    assert 0 < len(page.all(".documents li")) < result.clusters[0].size
    page.shows(".sample", f"all {result.clusters[0].size}")
    assert page.driver.execute_script("return origin") == "null"
