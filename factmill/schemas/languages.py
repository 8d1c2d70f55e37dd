"""What the stages need to know about languages."""

UNSPACED_LANGUAGES = frozenset({"ja", "zh"})
"""Those written without spaces between their words."""
UNSPACED_CHARACTERS = "\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U000323af"
"""Kana, Chinese characters and full-width forms, for a character class in Python or RE2."""
