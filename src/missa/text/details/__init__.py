"""Find a caller's details (name, phone, account and so on) in what he says."""

from missa.text.details.collector import Collector
from missa.text.details.kinds import KINDS, Detail, Mention
from missa.text.details.own import find_own

__all__ = ["KINDS", "Collector", "Detail", "Mention", "find_own"]
