from curator.clients import CLIENTS
from curator.clients.loading import Loading
from tests.clients.layouts import each_layout, files_in, lay_out


@each_layout
def test_our_description_gives_what_the_client_loads(home, shop, layout):
    lay_out(layout, home, shop)
    texts = Loading(shop.root).texts(CLIENTS[layout.client], home / layout.working_folder)
    assert files_in("".join(texts), layout) == layout.loaded.keys()
