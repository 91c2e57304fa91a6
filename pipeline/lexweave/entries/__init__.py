"""The entries stage: decisions and verdicts become entries, with senses and ranked translations."""
