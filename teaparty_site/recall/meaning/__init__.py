"""Recall by meaning: a vector for each sentence, fused with the scores by words."""

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
