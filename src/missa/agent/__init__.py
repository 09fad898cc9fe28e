"""Ledger, rules, persona and conversation."""

from missa.agent.agent import Agent
from missa.agent.conversation import Conversation
from missa.agent.ledger import Ledger
from missa.agent.results import Candidate, Reply, Report

__all__ = ["Agent", "Candidate", "Conversation", "Ledger", "Reply", "Report"]
