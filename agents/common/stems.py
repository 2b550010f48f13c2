"""One form for all of an English word's inflections."""

from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """For a word in lower case. A stemmer has state, so threads cannot share one."""
    return str(EnglishStemmer().stemWord(word))
