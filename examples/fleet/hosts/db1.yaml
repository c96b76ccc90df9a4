# The primary: its backups serve the quarterly audit.
backup:
  keep_daily: 90
