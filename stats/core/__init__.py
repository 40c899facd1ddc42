"""What all writers share: transactions, SQL, the audit log, errors and wake-ups."""
