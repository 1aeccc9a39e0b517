"""The search for the partition with the highest modularisation quality (MQ)."""
