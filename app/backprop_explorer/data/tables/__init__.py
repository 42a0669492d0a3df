"""A user's table: from bytes to cells, from cells to columns, and from columns to samples."""
