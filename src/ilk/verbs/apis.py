"""Verbs."""

from ilk.verbs.base import Base


class Apis(Base):
    pass
