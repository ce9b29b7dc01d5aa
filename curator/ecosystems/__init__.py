"""What is known of languages and their tools: manifests, lockfiles, versions, task files and usual folders."""
