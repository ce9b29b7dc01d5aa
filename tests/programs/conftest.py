from tests.sources.conftest import reviewer as reviewer
