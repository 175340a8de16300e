"""Labels for people to read: tables, a methods paragraph, figures and the report."""
