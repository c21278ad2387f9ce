"""Plans, drafts and summaries from a language model on this machine."""
