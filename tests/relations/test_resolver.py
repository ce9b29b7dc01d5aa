from curator.relations.resolver import ContradictionResolver
from curator.repo.repository import Repository


def test_the_checkout_bears_out_one_side(shop):
    shop.write({"package.json": '{"devDependencies": {"vitest": "3.0.0"}}', ".nvmrc": "22\n"})
    resolver = ContradictionResolver(Repository.open(shop.root))
    assert resolver.bears_out("Test with vitest.", "Test with jest.") == "package.json names vitest"
    assert resolver.bears_out("Use Node 22.", "Use Node 20.") == ".nvmrc has node 22"
    assert resolver.bears_out("Test with jest.", "Test with vitest.") is None
