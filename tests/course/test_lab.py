import re

from tests import lab_server


def test_authors_get_the_sources_with_their_tools_and_no_copy(tmp_path):
    (tmp_path / "chapters").mkdir()
    for name in ("_config.yml", "_toc.yml", "chapters/mine.md"):
        (tmp_path / name).touch()
    with lab_server.running(tmp_path, "--sources") as server:
        page = lab_server.get(server, "lab").read().decode()
    assert server["root_dir"] == str(tmp_path / "chapters")
    disabled = re.search(r'"disabledExtensions": (\[.*?\])', page)[1]
    assert "validate-assignment" in disabled
    assert "create-assignment" not in disabled and "jupyterlab-myst" not in disabled
    assert not (tmp_path / "notebooks").exists()
