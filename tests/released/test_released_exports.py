from curator.curation.exports import export
from curator.curation.exports.markdown import with_block
from curator.curation.exports.marks import managed

from curator.text.decoding import Decoded
from tests.helpers import approved


def test_a_block_is_added_and_then_replaced():
    first = with_block(Decoded("Mine.\n"), managed("One."), "AGENTS.md")
    assert with_block(Decoded(first), managed("Two."), "AGENTS.md") == "Mine.\n\n" + managed("Two.")


def test_export_is_found_in_its_package(workspace):
    approved(workspace, "Amounts are whole cents.")
    assert "whole cents" in export(workspace, "memory-md").text
