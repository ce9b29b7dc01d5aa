from curator.findings.causes import by_cause
from tests.audit.support import after_change, brief, full, staged

FILES = {"lib/mail.py": "mail = 1\n", "lib/till.py": "till = 2\n", "lib/tax.py": "tax = 3\n"}
TEXT = "# Monday\n\n- Touched `lib/mail.py`\n- Touched `lib/till.py`\n- Touched `lib/tax.py`"
CHANGE = {"lib/mail.py": None, "lib/till.py": None, "pay/till.py": "till = 2\n"}


def test_a_record_gets_one_warning_and_no_fix(shop):
    (finding,) = after_change(shop, TEXT, FILES, CHANGE, "memory-bank/progress.md")
    assert (finding.rule, finding.severity, finding.line, finding.fix) == (
        "outdated-record",
        "warning",
        3,
        None,
    )
    assert "2 of their 4 lines" in finding.message


def test_a_record_that_several_commits_outdated_is_listed_under_that_of_its_first_line(shop):
    shop.commit({"memory-bank/progress.md": TEXT, **FILES})
    first = shop.commit({"lib/mail.py": None})
    shop.commit({"lib/tax.py": None})
    assert [group.name for group in by_cause(full(shop))] == [first[:8]]


def test_a_standing_page_beside_it_blocks(shop):
    findings = after_change(shop, TEXT, FILES, CHANGE, "memory-bank/techContext.md")
    assert brief(findings) == ["error deleted-path lib/mail.py", "error moved-path lib/till.py"]


def test_a_plan_may_name_what_is_not_there_yet(shop):
    shop.commit({"memory-bank/plan.md": "Refunds go through `lib/refund.py`.", **FILES})
    assert full(shop) == []


def test_a_new_entry_may_name_what_has_gone(shop):
    shop.commit(FILES)
    shop.commit(CHANGE)
    shop.write({"memory-bank/progress.md": TEXT})
    shop.git("add", "--all")
    assert staged(shop) == []


def test_a_record_may_repeat_another(shop):
    entry = "- All tests of the checkout pass with the new till.\n"
    shop.commit({"memory-bank/monday.md": entry, "memory-bank/tuesday.md": entry})
    assert full(shop, pedantic=True) == []
    shop.commit({"memory-bank/techContext.md": entry, "memory-bank/systemPatterns.md": entry})
    assert [finding.rule for finding in full(shop, pedantic=True)] == ["duplicate"]
    assert full(shop) == []
