"""The manual's links lead somewhere, and it shows only the Python names that it lists as public."""

import re
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def read(path):
    return path.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"^```.*?^```", "", read(page), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def public_names():
    """By module. One that is public as a whole has no names."""
    listed = {}
    for module, names in re.findall(r"^\| `(.*?)` \|.*\|(.*)\|$", read(ROOT / "docs/compatibility.md"), re.MULTILINE):
        listed.setdefault(module, set()).update(re.findall(r"`(\w+)`", names))
    return listed


def test_every_link_leads_to_a_file_and_a_heading():
    link = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")
    links = [(page, *found) for page in PAGES for found in link.findall(prose(page))]
    assert (ROOT / "README.md", "CONTRIBUTING.md", "") in links
    for page, file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), f"{page.name} links to {file}"
        assert not anchor or anchor in anchors(target), f"{page.name} links to {file}#{anchor}"


def test_each_public_name_imports_and_a_public_module_exports_no_other():
    listed = public_names()
    assert "Game" in listed["mag18"]
    for name, names in listed.items():
        module = import_module(name)
        assert {each for each in names if not hasattr(module, each)} == set(), name
        assert set(getattr(module, "__all__", names)) == names, name


def test_the_manual_and_the_examples_import_only_public_names():
    listed = public_names()
    text = "\n".join(map(read, [*PAGES, *ROOT.glob("examples/*.py")]))
    imports = re.findall(r"^(?:>>> )?from (mag18[\w.]*) import (\([^)]*\)|.*)", text, re.MULTILINE)
    assert ("mag18_client", "Client") in imports
    for module, names in imports:
        if not re.fullmatch(r"mag18_api\.v1\.\w+_pb2", module):
            assert module in listed
            assert not listed[module] or set(re.findall(r"\w+", names)) <= listed[module], f"{module}: {names}"
    assert set(re.findall(r"^(?:>>> )?import (mag18[\w.]*)", text, re.MULTILINE)) <= set(listed)
