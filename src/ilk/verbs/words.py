"""Verbs."""

from ilk.verbs.base import Base


class Words(Base):
    pass
