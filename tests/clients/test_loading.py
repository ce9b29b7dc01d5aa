from curator.clients import CLIENTS
from curator.clients.loading import Loading
from curator.clients.references import imports_in
from tests.clients.layouts import each_layout, files_in, lay_out


@each_layout
def test_our_description_gives_what_the_client_loads(home, shop, layout):
    lay_out(layout, home, shop)
    texts = Loading(shop.root).texts(CLIENTS[layout.client], home / layout.working_folder)
    assert files_in("".join(texts), layout) == layout.loaded.keys()


def test_an_import_in_a_code_span_or_a_comment_is_not_followed():
    assert imports_in("Read @a.md but not `see @b.md too` <!-- nor @c.md --> here.") == ["a.md"]
