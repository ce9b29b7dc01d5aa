OLD, NEW = "lib/mail.py", "post/mail.py"


def test_the_diff_shows_what_the_fix_then_writes_also_for_an_unreviewed_memory(shop):
    shop.commit({"AGENTS.md": f"Mail is in `{OLD}`.\n", OLD: "mail = 1\n"})
    memory = shop.run("add", f"Letters are signed in `{OLD}`.").stdout.split()[-1]
    shop.move(OLD, NEW)
    shop.commit()
    findings = shop.json("audit", "--format", "json", expect=1)["findings"]
    assert [finding["severity"] for finding in findings] == ["error", "warning"]

    diff = shop.run("audit", "--fix", "--diff", expect=1).stdout.splitlines()
    assert diff[:5] == [
        "--- a/AGENTS.md",
        "+++ b/AGENTS.md",
        "@@ -1 +1 @@",
        f"-Mail is in `{OLD}`.",
        f"+Mail is in `{NEW}`.",
    ]
    assert (diff[5], diff[-1]) == (f"--- memory {memory}", f"+Letters are signed in `{NEW}`.")
    assert shop.git("status", "--porcelain") == ""

    shop.run("audit", "--fix")
    assert shop.json("audit", "--format", "json")["findings"] == []
