"""Every string in the code has a sound translation in every catalogue."""

import ast
import gettext
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import polib
import pytest
from django.conf import settings

from common.formatting import DATE_PATTERNS

ROOT = Path(__file__).resolve().parents[2]
CATALOGUES = sorted(settings.LOCALE_PATHS[0].glob("*/LC_MESSAGES/django.po"))
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[\d.]*[sdf]|\{[^{}\s]*\}")
TAG = re.compile(r"<[^>]*>")


def language_of(path):
    return path.parts[-3]


def key_of(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def forms_of(entry):
    return list(entry.msgstr_plural.values()) if entry.msgid_plural else [entry.msgstr]


def fault_in(entry):
    """Return what is wrong with a translation, or None."""
    forms, source = forms_of(entry), entry.msgid_plural or entry.msgid
    if entry.fuzzy or not all(forms):
        return "missing"
    wanted, allowed = set(PLACEHOLDER.findall(source)), PLACEHOLDER.findall(source + entry.msgid)
    found = [set(PLACEHOLDER.findall(form)) for form in forms]
    if not wanted <= found[-1] or not set().union(*found) <= set(allowed):
        return "placeholder"
    is_formatted = "python-format" in entry.flags
    if is_formatted and any("%" in PLACEHOLDER.sub("", each.replace("%%", "")) for each in forms):
        return "percent sign"
    if Counter(TAG.findall(forms[-1])) != Counter(TAG.findall(source)):
        return "markup"
    # Templates do not escape a translation, and some stand in an attribute.
    if '"' not in source and any('"' in form for form in forms):
        return "straight quote"
    return None


@pytest.mark.parametrize(
    ("translation", "fault"),
    [
        ("<b>%(n)s</b> %%", None),
        ("", "missing"),
        ("<b>%(m)s</b> %%", "placeholder"),
        ("<b>n</b> %%", "placeholder"),
        ("<b>%(n)s</b> %", "percent sign"),
        ("<b>%(n)s %%", "markup"),
        ('<b>"%(n)s"</b> %%', "straight quote"),
    ],
)
def test_faults_are_found(translation, fault):
    entry = polib.POEntry(msgid="<b>%(n)s</b>%%", msgstr=translation, flags=["python-format"])
    assert fault_in(entry) == fault


@pytest.mark.parametrize("path", CATALOGUES, ids=language_of)
def test_every_translation_is_sound_and_compiled(path):
    entries = polib.pofile(path)
    assert {each.msgid: fault_in(each) for each in entries if fault_in(each)} == {}
    with path.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)

    def look_up(entry):
        text = f"{entry.msgctxt}\x04{entry.msgid}" if entry.msgctxt else entry.msgid
        return compiled.gettext(text)

    assert [each.msgid for each in entries if look_up(each) not in forms_of(each)] == []


def test_the_catalogues_hold_every_string_in_the_code(tmp_path, unavailable):
    if not shutil.which("xgettext"):
        unavailable("needs GNU gettext")
    for name in ["common", "templates", *settings.INSTALLED_APPS]:
        if (ROOT / name).is_dir():
            skipped = shutil.ignore_patterns("__pycache__", "django.?o")
            shutil.copytree(ROOT / name, tmp_path / name, ignore=skipped)
    extract = [sys.executable, "-m", "energyminder", "makemessages", "--locale", "fr"]
    subprocess.run(extract, cwd=tmp_path, check=True, capture_output=True)
    in_code = polib.pofile(tmp_path / "energyminder/locale/fr/LC_MESSAGES/django.po")
    assert set(map(language_of, CATALOGUES)) >= {"de", "es", "fr"}
    for path in CATALOGUES:
        assert set(map(key_of, polib.pofile(path))) == set(map(key_of, in_code)), "make messages"


def test_no_string_is_marked_inside_an_f_string_where_xgettext_misses_it():
    sources = (
        path for app in ["common", *settings.INSTALLED_APPS] for path in (ROOT / app).rglob("*.py")
    )
    hidden = [
        f"{path}:{call.lineno}"
        for path in sources
        for text in ast.walk(ast.parse(path.read_text()))
        if isinstance(text, ast.JoinedStr)
        for call in ast.walk(text)
        if isinstance(call, ast.Call)
        and re.fullmatch(r"_|.*gettext.*|shipped", ast.unparse(call.func))
        if isinstance(call.args[0], ast.Constant)
    ]
    assert hidden == []


def test_templates_use_only_the_date_patterns_that_are_translated():
    templates = "".join(path.read_text() for path in ROOT.glob("templates/**/*.*"))
    assert set(re.findall(r"\|written:[\"'](.*?)[\"']", templates)) <= set(DATE_PATTERNS)
    assert set(re.findall(r"\|date:[\"'](.*?)[\"']", templates)) <= {"c", "Y", "Y-m", "Y-m-d"}
