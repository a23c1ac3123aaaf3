import copy
import json
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT

from generator.__main__ import generate, read_document


@pytest.mark.parametrize("source", ["folder", "git"])
def test_it_installs_with_the_projects_version(source, tmp_path):
    repository, target = tmp_path / "repository", tmp_path / "site"
    folder = shutil.copytree(
        ROOT / "clients/python", repository / "clients/python", ignore=shutil.ignore_patterns(".*")
    )
    if source == "git":
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for command in [["init", "-q"], ["add", "."], ["commit", "-qm", "Add the client"]]:
            subprocess.run([*git, *command], check=True)
    what = folder if source == "folder" else f"git+{repository.as_uri()}#subdirectory=clients/python"
    install = ["install", "-q", "--no-deps", "--no-build-isolation", "--target", target, what]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    script = "from kith import Kith, AsyncKith, verify_webhook, __version__, __file__; print(__version__, __file__)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=target, text=True)
    version = json.loads((ROOT / "package.json").read_bytes())["version"]
    assert printed.strip() == f"{version} {target / 'kith/__init__.py'}"
    assert (target / "kith/py.typed").exists()


def test_a_new_route_gets_a_method_and_renames_nothing():
    document = read_document()
    before = generate(document)
    added = {"post": {**copy.deepcopy(document["paths"]["/v1/webhooks"]["post"]), "operationId": "createBell"}}
    after = generate({**document, "paths": {"/v1/bells": added, **document["paths"]}})
    assert after["methods.py"].count("def create_bell(") == 2
    assert set(before["methods.py"].splitlines()) <= set(after["methods.py"].splitlines())


def test_no_model_is_left_for_threads_to_build():
    code = "from kith.models import Model; assert all(one.__pydantic_complete__ for one in Model.__subclasses__())"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT / "clients/python/src", check=True)
