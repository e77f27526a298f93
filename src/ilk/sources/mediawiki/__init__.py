"""MediaWiki XML dumps and exports, whose Scribunto modules are the items."""

from ilk.sources.mediawiki.dump import recognise

__all__ = ["recognise"]
