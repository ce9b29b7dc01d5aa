"""A topic can be named by its file alone, without a link."""

from curator.review.links import links_to
from curator.sources.files.topics import Topic
from tests.review.topics import Topics, topic


def test_a_topic_is_found_where_another_names_its_file(workspace, home):
    topics = Topics(workspace, home)
    topics.write(
        fog=topic("Fog", "It is grey."), sky=topic("Sky", "Clouds are told of in fog.md, at the end.")
    )
    (link,) = links_to(workspace, workspace.project.id, [str(topics.folder / "fog.md")])
    assert link.memory.content.startswith("Clouds")


def test_an_index_line_may_name_a_file_without_linking_to_it(home):
    assert Topic(home / "fog.md", "", "- old-fog.md: gone\n- Fog.md: grey\n").index_line_number == 2
