import re
from collections import Counter
from importlib import import_module
from pkgutil import walk_packages

import pytest

from mag18.refusal import Refusal
from mag18_api.services import OPENAPI_FILE, api_services
from tools.reference import FOLDER, ROOT, pages
from tools.reference.openapi import openapi_json
from tools.reference.refusals import declared_refusals

REFUSALS = declared_refusals(ROOT)


@pytest.fixture(scope="module")
def made():
    return pages()


def test_the_reference_is_current(made):
    kept = {page.name: page.read_text(encoding="utf-8") for page in FOLDER.iterdir()}
    assert [name for name in kept | made if kept.get(name) != made.get(name)] == [], "Run: make reference"


def test_the_openapi_document_is_current():
    is_current = OPENAPI_FILE.read_text(encoding="utf-8") == openapi_json(ROOT)
    assert is_current, "Run: make reference"


def test_it_has_every_rpc_and_all_that_they_carry(made):
    text = "".join(made.values())
    methods = [method for service in api_services() for method in service.methods]
    assert [method.name for method in methods if f"\n## {method.name}\n" not in text] == []
    files = {service.file for service in api_services()}
    files |= {other for file in files for other in file.dependencies if other.package == file.package}
    names = [name for file in files for name in (*file.message_types_by_name, *file.enum_types_by_name)]
    assert [name for name in names if f"\n### {name}\n" not in text and f"`{name}`" not in text] == []


def test_every_link_between_its_pages_leads_to_a_heading(made):
    links = set(re.findall(r"\]\((\w+\.md)#(\w+)\)", "".join(made.values())))
    assert ("moves.md", "move") in links
    assert [(page, anchor) for page, anchor in links if f"# {anchor}\n" not in made[page].lower()] == []


def test_it_has_every_refusal_that_the_product_can_give(made):
    packages = {path.name for part in ("libs", "services") for path in (ROOT / part).glob("mag18*")}
    for package in packages:
        for module in walk_packages(import_module(package).__path__, f"{package}."):
            if not module.name.endswith("__main__"):
                import_module(module.name)
    codes = {kind.code for kind in Refusal.__subclasses__() if is_part_of(kind, packages)}
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", made["refusals.md"], re.MULTILINE)) == codes


def is_part_of(kind, packages):
    """Tests and doctests declare refusals too."""
    return kind.__module__.partition(".")[0] in packages and hasattr(import_module(kind.__module__), kind.__name__)


def test_no_two_refusals_share_a_code():
    assert [code for code, count in Counter(kind.code for kind in REFUSALS).items() if count > 1] == []
