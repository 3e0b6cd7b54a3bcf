"""What a page says, read from its blocks: API pages and mapping pages."""
