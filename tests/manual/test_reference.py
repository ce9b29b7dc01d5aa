"""The pages that are made from the code are up to date."""

import re

import pytest

from tests.manual import reference


@pytest.mark.parametrize("name", reference.PAGES)
def test_a_generated_page_is_up_to_date(name):
    written = (reference.FOLDER / name).read_text("utf-8")
    assert written == reference.text_of(name), "Run `python -m tests.manual.reference`."


def test_the_python_example_runs(shop, monkeypatch, capsys):
    shop.commit({"README.md": "# Shop\n"})
    monkeypatch.chdir(shop.root)
    (example,) = re.findall(r"```python\n(.*?)```", reference.text_of("python.md"), re.DOTALL)
    exec(example, {})
    assert "Releases are on Mondays." in capsys.readouterr().out
