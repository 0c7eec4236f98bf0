"""Rules files, as people save and type them."""

import pytest

from support import compare, error, write

STACKS = "a;pack 1\na;unpack 2\na;f::{lambda()#1} 4\n"


def rows(tmp_path, rules):
    result = compare("-", "--rules", write(tmp_path / "rules", rules), stdin=STACKS)
    return {row["name"]: row["runs"]["stdin"]["events"] for row in result["functions"]}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("rule", [
    "alias pack$=halo", "alias pack$=halo # both", "alias pack$=halo\t#a=b", "alias 'pack$=halo'",
    'alias "pack$=halo" # both', "  Alias\tpack$ = halo ", "alias\u00a0pack$=halo\u00a0"])
def test_spellings(tmp_path, rule, end):
    assert rows(tmp_path, end.join(["\ufeff# exchange", "", rule, ""]))["halo"] == 3


def test_utf_16(tmp_path):
    assert rows(tmp_path, "alias pack$=halo".encode("utf-16"))["halo"] == 3


def test_a_hash_within_a_name_is_no_comment(tmp_path):
    assert rows(tmp_path, "alias lambda..#1=body#1")["body#1"] == 4


@pytest.mark.parametrize("rules, message", [
    ("# one\r\nalias a=b\r\nalais a=b", "rules:3: expected 'alias"),
    ("# one\ralias a # =b", "rules:2: expected REGEX=NAME"),
    ("#" * 2 ** 20, "limit of 1 MiB")], ids=["kind", "rule", "size"])
def test_refusals(tmp_path, rules, message):
    assert message in error("-", "--rules", write(tmp_path / "rules", rules), stdin=STACKS)
