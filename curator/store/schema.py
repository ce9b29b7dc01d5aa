"""The tables of the store's first format. `migrations.py` holds what later formats add."""

APPLICATION_ID = 0x4D435552  # "MCUR"
FORMAT_VERSION = 2

FORMAT_1 = """
CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    root TEXT,  -- NULL while only another store's label is known
    trusted INTEGER NOT NULL DEFAULT 0
);
INSERT INTO projects (id, name) VALUES (1, 'global'), (2, 'unassigned');

CREATE TABLE project_aliases (
    alias TEXT NOT NULL,
    project_id INTEGER NOT NULL,
    PRIMARY KEY (alias, project_id)
) WITHOUT ROWID;

CREATE TABLE memories (
    id TEXT DEFAULT (lower(hex(randomblob(8)))),
    type TEXT, project TEXT, repo_root TEXT, branch TEXT, scope TEXT, title TEXT,
    content TEXT NOT NULL CHECK (trim(content) <> ''),
    source TEXT, confidence TEXT, status TEXT DEFAULT 'candidate', superseded_by TEXT,
    created_at TEXT, updated_at TEXT, tags TEXT,
    owner TEXT, revision TEXT, paths TEXT, expires_at TEXT, review_when TEXT, pinned INTEGER,
    -- The rest is memcurate's own. A row without a project_id is a proposal not yet taken in.
    key INTEGER PRIMARY KEY,
    project_id INTEGER, text_hash TEXT, version INTEGER, previous_version INTEGER,
    revision_inferred INTEGER, approved_at TEXT, tracked INTEGER, file TEXT, line INTEGER,
    reuse_count INTEGER, sightings INTEGER, asked_again INTEGER,
    attention TEXT, accepted TEXT, put_back INTEGER, withdrawn INTEGER, purged INTEGER,
    cluster INTEGER,
    related INTEGER NOT NULL DEFAULT 0,  -- compared with the others of its project
    placed INTEGER NOT NULL DEFAULT 0    -- given paths, owner and revision from its repository
);
CREATE INDEX memories_by_id ON memories (id);
CREATE INDEX memories_by_text ON memories (text_hash);
CREATE INDEX memories_proposed ON memories (key) WHERE project_id IS NULL;
CREATE INDEX memories_active ON memories (project_id, expires_at) WHERE status = 'active';
CREATE INDEX memories_clustered ON memories (cluster) WHERE cluster IS NOT NULL;
CREATE INDEX memories_flagged ON memories (key) WHERE attention IS NOT NULL;
CREATE INDEX memories_replaced ON memories (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX memories_tracked ON memories (project_id) WHERE tracked;
CREATE INDEX memories_unrelated ON memories (key) WHERE NOT related;
CREATE INDEX memories_unplaced ON memories (project_id) WHERE NOT placed;

CREATE VIRTUAL TABLE active_text USING fts5 (body, tokenize = 'porter unicode61');

-- Wordings and reasons stand apart from the log, so that they can be scrubbed.
CREATE TABLE texts (id INTEGER PRIMARY KEY, title TEXT, body TEXT NOT NULL);

CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL, actor TEXT NOT NULL, via TEXT NOT NULL, project_id INTEGER, revision TEXT,
    action TEXT NOT NULL, reason_id INTEGER, undoes INTEGER
);
CREATE INDEX batches_undone ON batches (undoes) WHERE undoes IS NOT NULL;

CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    batch_id INTEGER NOT NULL, memory_key INTEGER NOT NULL, action TEXT NOT NULL,
    version INTEGER NOT NULL, before TEXT, after TEXT NOT NULL, event TEXT
);
CREATE INDEX log_by_batch ON log (batch_id);
CREATE INDEX log_by_memory ON log (memory_key);

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    location TEXT NOT NULL UNIQUE, kind TEXT NOT NULL, options TEXT NOT NULL DEFAULT '{}',
    transcript INTEGER NOT NULL DEFAULT 0, fingerprint TEXT, cursor TEXT,
    entries INTEGER NOT NULL DEFAULT 0, error TEXT, read_only TEXT, note TEXT, scanned_at TEXT
);
CREATE TABLE project_sources (
    project_id INTEGER NOT NULL, source_id INTEGER NOT NULL, named INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (project_id, source_id)
) WITHOUT ROWID;

CREATE TABLE occurrences (
    source_id INTEGER NOT NULL, key TEXT NOT NULL, memory_key INTEGER NOT NULL,
    raw_hash TEXT NOT NULL, presence TEXT NOT NULL, project_label TEXT, file TEXT, line INTEGER,
    access_count INTEGER, masked INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (memory_key, source_id, key)
) WITHOUT ROWID;
CREATE INDEX occurrences_masked ON occurrences (memory_key) WHERE masked;

CREATE TABLE stashes (
    id INTEGER PRIMARY KEY,
    memory_key INTEGER NOT NULL, location TEXT NOT NULL, key TEXT NOT NULL,
    state TEXT NOT NULL, data TEXT NOT NULL, saved_at TEXT NOT NULL
);
CREATE INDEX stashes_by_memory ON stashes (memory_key);

CREATE TABLE evidence (
    memory_key INTEGER NOT NULL, event TEXT NOT NULL, role TEXT NOT NULL, quote TEXT NOT NULL,
    client TEXT, model TEXT, session TEXT, at TEXT, file TEXT, line INTEGER, context TEXT,
    after_tool_output INTEGER NOT NULL DEFAULT 0,
    UNIQUE (memory_key, event)
);
CREATE INDEX evidence_by_event ON evidence (event);
CREATE INDEX evidence_untrusted ON evidence (memory_key) WHERE after_tool_output;

-- Each link stands once in each direction.
CREATE TABLE links (
    memory_key INTEGER NOT NULL, other_key INTEGER NOT NULL, relation TEXT NOT NULL, why TEXT,
    PRIMARY KEY (memory_key, other_key)
) WITHOUT ROWID;
CREATE INDEX links_opposed ON links (memory_key) WHERE relation = 'contradiction';

-- These three cache what was last read from each checkout.
CREATE TABLE checkouts (
    id INTEGER PRIMARY KEY,
    root TEXT NOT NULL UNIQUE, fingerprint TEXT, audited_through INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE checkout_entries (
    memory_key INTEGER NOT NULL, checkout_id INTEGER NOT NULL,
    PRIMARY KEY (memory_key, checkout_id)
) WITHOUT ROWID;
CREATE TABLE findings (
    checkout_id INTEGER NOT NULL, memory_key INTEGER NOT NULL, rule TEXT NOT NULL,
    harm INTEGER NOT NULL, is_error INTEGER NOT NULL, signature TEXT NOT NULL, details TEXT NOT NULL
);
CREATE INDEX findings_by_memory ON findings (checkout_id, memory_key, harm, is_error, signature, rule);

-- What was last taken from each file under .memcurate/memories.
CREATE TABLE shared_files (
    project_id INTEGER NOT NULL, id TEXT NOT NULL, memory_key INTEGER,
    digest TEXT NOT NULL, edition INTEGER NOT NULL, revision TEXT,
    PRIMARY KEY (project_id, id)
) WITHOUT ROWID;

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Holds a row only inside memcurate's own transactions, which tells its writes from other programs'.
CREATE TABLE own_write (held INTEGER);
CREATE TABLE inbox (id INTEGER PRIMARY KEY, memory_key INTEGER NOT NULL, title TEXT, content TEXT NOT NULL);

CREATE TRIGGER outside_insert BEFORE INSERT ON memories WHEN NOT EXISTS (SELECT 1 FROM own_write) BEGIN
    SELECT RAISE(ABORT, 'memcurate: that id is taken; UPDATE its content, or leave the id out')
    WHERE EXISTS (SELECT 1 FROM memories WHERE id = NEW.id) OR EXISTS (SELECT 1 FROM memories WHERE key = NEW.key);
    SELECT RAISE(ABORT, 'memcurate: project_id is set by memcurate; give project or repo_root')
    WHERE NEW.project_id IS NOT NULL;
    SELECT RAISE(ABORT, 'memcurate: content is limited to 1,000,000 characters') WHERE length(NEW.content) > 1000000;
END;
CREATE TRIGGER outside_update BEFORE UPDATE ON memories
WHEN NOT EXISTS (SELECT 1 FROM own_write) AND coalesce(OLD.project_id, NEW.project_id) IS NOT NULL BEGIN
    SELECT RAISE(ABORT, 'memcurate: content is limited to 1,000,000 characters') WHERE length(NEW.content) > 1000000;
    INSERT INTO inbox (memory_key, title, content) SELECT OLD.key, NEW.title, NEW.content
    WHERE OLD.project_id IS NOT NULL AND (NEW.content IS NOT OLD.content OR NEW.title IS NOT OLD.title);
    SELECT RAISE(IGNORE);
END;
CREATE TRIGGER outside_delete BEFORE DELETE ON memories WHEN NOT EXISTS (SELECT 1 FROM own_write) BEGIN
    SELECT RAISE(ABORT, 'memcurate: memories are not deleted; use memcurate bury or memcurate purge');
END;
CREATE TRIGGER log_outside BEFORE INSERT ON log WHEN NOT EXISTS (SELECT 1 FROM own_write) BEGIN
    SELECT RAISE(ABORT, 'memcurate: only memcurate writes the log');
END;
CREATE TRIGGER log_update BEFORE UPDATE ON log BEGIN SELECT RAISE(ABORT, 'memcurate: the log is append-only'); END;
CREATE TRIGGER log_delete BEFORE DELETE ON log BEGIN SELECT RAISE(ABORT, 'memcurate: the log is append-only'); END;
CREATE TRIGGER batches_update BEFORE UPDATE ON batches BEGIN
    SELECT RAISE(ABORT, 'memcurate: the log is append-only');
END;
CREATE TRIGGER batches_delete BEFORE DELETE ON batches BEGIN
    SELECT RAISE(ABORT, 'memcurate: the log is append-only');
END;
"""
