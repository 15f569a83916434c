"""Parsers of plain text. Each turns paragraphs into sentences that are ready to decode."""
