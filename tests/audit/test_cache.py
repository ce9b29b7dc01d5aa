from curator.audit.cache import AuditCache
from curator.repo.repository import Repository


def test_texts_come_back_as_they_were_saved(shop):
    repo, texts = Repository.open(shop.root), {"caf\udce9.md": "a\nb", "规则.md": ""}
    written = AuditCache(repo)
    written.texts("claims").update(texts)
    written.save()
    emptied = AuditCache(repo)
    assert emptied.texts("claims") == texts
    emptied.texts("claims").clear()
    emptied.save()
    assert AuditCache(repo).texts("claims") == {}
