"""The package works as users get it: from a wheel, away from the checkout."""

import ast
import json
import os
import re
import site
import subprocess
import sys
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import teaparty_site

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "teaparty_site"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def run(*command, cwd):
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT, cwd=folder)
    (built,) = folder.glob("*.whl")
    return built


def install(wheel, home):
    """Install into a new environment that borrows this one's dependencies; return its scripts."""
    venv.create(home, symlinks=True)
    python = home / "bin" / "python"
    pip = (sys.executable, "-m", "pip", "--python", python)
    run(*pip, "install", "--no-deps", "--no-index", "--disable-pip-version-check", wheel, cwd=home)
    # Python reads no .pth file in a folder added this way, so the editable checkout stays out.
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    return python.parent


def test_the_installed_wheel_builds_and_recalls_a_users_own_folder(wheel, tmp_path):
    scripts = install(wheel, tmp_path / "env")
    vault = tmp_path / "我的 vault"
    vault.mkdir()
    (vault / "tea.md").write_text("---\npublish: true\n---\nSteep the oolong.\n", encoding="utf-8")
    (vault / "diary.md").write_text("Marmalade with [[tea]].\n", encoding="utf-8")

    probe = "import sys, teaparty_site as t; print(t.__file__, *sys.path, sep='\\n')"
    module, *search_path = run(scripts / "python", "-c", probe, cwd=vault).splitlines()
    assert Path(module).is_relative_to(tmp_path / "env")
    assert str(ROOT) not in search_path
    assert str(scripts / "python") in (scripts / "teaparty").read_text(encoding="utf-8")

    run(scripts / "teaparty", "build", cwd=vault)

    def pages(seat):
        return b"".join(page.read_bytes() for page in (vault / "site" / seat).rglob("*.html"))

    assert b"Marmalade" in pages("owner")
    assert b"Steep the oolong" in pages("public")
    assert b"Marmalade" not in pages("public")
    hits = run(scripts / "teaparty", "recall", "marmalade", "--seat", "owner", "--json", cwd=vault)
    assert [hit["path"] for hit in json.loads(hits)] == ["diary.md"]


def test_the_wheel_holds_every_file_of_the_package(wheel):
    files = {
        path.relative_to(ROOT).as_posix()
        for path in PACKAGE.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and path.name != ".DS_Store"
    }
    with zipfile.ZipFile(wheel) as archive:
        assert files - set(archive.namelist()) == set()


def imported_modules():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                yield node.module.partition(".")[0]


def dependencies():
    extras = PROJECT["optional-dependencies"]
    lines = PROJECT["dependencies"] + extras["mcp"] + extras["semantic"]
    return [Requirement(line) for line in lines]


def test_every_library_that_the_package_imports_is_a_declared_dependency():
    declared = {canonicalize_name(requirement.name) for requirement in dependencies()}
    providers = packages_distributions()
    libraries = set(imported_modules()) - sys.stdlib_module_names - {PACKAGE.name}
    assert "mkdocs" in libraries
    undeclared = {
        library
        for library in libraries
        if declared.isdisjoint(map(canonicalize_name, providers.get(library, [])))
    }
    assert undeclared == set()


def test_every_dependency_has_an_upper_bound():
    for requirement in dependencies():
        assert {clause.operator for clause in requirement.specifier} & {"<", "==", "~="}


def test_the_command_reports_the_version_that_installers_see():
    assert teaparty_site.__version__ == PROJECT["version"]


def test_without_node_building_from_source_says_so_in_one_line(tmp_path):
    backend = f"import hatchling.build as b; b.build_wheel({str(tmp_path)!r})"
    env = os.environ | {"PATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", backend], cwd=ROOT, env=env, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "needs Node.js 20" in line


def test_workflows_name_only_supported_pythons():
    supported = {line.split()[-1] for line in PROJECT["classifiers"]}
    workflows = [*ROOT.glob(".github/workflows/*.yml"), *PACKAGE.glob("starter/workflows/*.yml")]
    text = "".join(path.read_text(encoding="utf-8") for path in workflows)
    named = set(re.findall(r"3\.\w+", " ".join(re.findall(r"python(?:-version)?: (.*)", text))))
    assert named and named <= supported


@pytest.mark.parametrize("folder", ["web", "tests/tools"])
def test_a_lock_file_names_no_registry_or_local_folder(folder):
    lock = json.loads((ROOT / folder / "package-lock.json").read_bytes())
    assert [name for name, package in lock["packages"].items() if "resolved" in package] == []
    assert all(name.startswith("node_modules/") for name in lock["packages"] if name)
