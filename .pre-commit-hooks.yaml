- id: memcurate
  name: memcurate audit
  description: Blocks a commit that makes an agent's instructions or memories stale.
  entry: memcurate audit
  language: python
  pass_filenames: false
  # Without this, a commit that only deletes files would skip the hook.
  always_run: true
  # Without this, the warnings of a commit that passes would be hidden.
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
